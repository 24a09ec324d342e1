package kubectl

// webhookFields keeps which requests a configuration's webhooks are asked about, and the Services that answer. It keeps no URL or condition.
func webhookFields() fields {
	webhook := matchFields("rules").and(only("name", "failurePolicy")).and(fields{
		"clientConfig":    fields{"service": only("namespace", "name")},
		"matchConditions": fields{},
	})
	return fields{"metadata": metadata(), "webhooks": webhook}
}

// serviceFields is for every Service, since a webhook among the manifests may name any of them.
func serviceFields() fields {
	return fields{"metadata": metadata(), "spec": only("selector")}
}

// admissionPolicyFields keeps which requests a policy is asked about, and not its expressions.
func admissionPolicyFields() fields {
	return fields{"metadata": metadata(), "spec": fields{"matchConstraints": matchFields("resourceRules")}}
}

func matchFields(rulesKey string) fields {
	return only("namespaceSelector", "objectSelector").and(fields{rulesKey: only("apiGroups", "apiVersions", "resources", "operations", "scope")})
}
