package kubectl

// webhookFields keeps which requests a configuration's webhooks are asked about, and not their addresses.
func webhookFields() fields {
	return fields{"metadata": metadata(), "webhooks": matchFields("rules")}
}

// admissionPolicyFields keeps which requests a policy is asked about, and not its expressions.
func admissionPolicyFields() fields {
	return fields{"metadata": metadata(), "spec": fields{"matchConstraints": matchFields("resourceRules")}}
}

func matchFields(rulesKey string) fields {
	return only("namespaceSelector", "objectSelector").and(fields{rulesKey: only("apiGroups", "resources", "operations")})
}
