apiVersion: admissionregistration.k8s.io/{{.APIVersion}}
kind: MutatingAdmissionPolicy
metadata:
  name: {{.Name}}
  labels:
    app.kubernetes.io/managed-by: set-placement
spec:
  # If the policy fails, the pod is admitted as it came.
  failurePolicy: Ignore
  reinvocationPolicy: Never
  matchConstraints:
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [pods]
      operations: [CREATE]
    # A DaemonSet's controller picks the nodes from its template, before there is a pod.
    - apiGroups: [apps]
      apiVersions: [v1]
      resources: [daemonsets]
      operations: [CREATE, UPDATE]
  matchConditions:
  - name: has-no-node
    expression: |-
      {{include "template" "object"}}.spec.?nodeName.orValue('') == ''
  - name: is-not-of-a-daemonset
    expression: |-
      !dyn(object).metadata.?ownerReferences.orValue([]).exists(owner, owner.kind == 'DaemonSet')
  - name: is-not-skipped
    expression: |-
      ![dyn(object), {{include "template" "object"}}].exists(o,
        o.?metadata.?annotations[?{{quote skipKey}}].orValue('') == 'true')
  variables:
  {{part "settings.yaml" . | indent 2}}

  {{part "read.yaml" . | indent 2}}
{{- if .Remembers}}

  {{part "memory.yaml" . | indent 2}}
{{- end}}
{{- if .Rules}}

  {{part "rules.yaml" . | indent 2}}
{{- end}}
{{- if .Relabels}}

  {{part "relabel.yaml" . | indent 2}}
{{- end}}
{{- if .DropMaster}}

  {{part "master.yaml" . | indent 2}}
{{- end}}

  {{part "decide.yaml" . | indent 2}}

  {{part "respell.yaml" . | indent 2}}

  {{part "stance.yaml" . | indent 2}}

  {{part "tolerate.yaml" . | indent 2}}
{{- if .Soften}}

  {{part "spread.yaml" . | indent 2}}
{{- end}}

  {{part "write.yaml" . | indent 2}}
  # One mutation, so that a pod gets all of the change or none of it.
  mutations:
  - patchType: JSONPatch
    jsonPatch:
      expression: |-
        {{part "patch.cel" . | indent 8}}
---
apiVersion: admissionregistration.k8s.io/{{.APIVersion}}
kind: MutatingAdmissionPolicyBinding
metadata:
  name: {{.Name}}
  labels:
    app.kubernetes.io/managed-by: set-placement
spec:
  policyName: {{.Name}}
{{- with .Scope}}
  matchResources:
    namespaceSelector:
      matchExpressions:
      - key: {{.Key}}
        operator: {{.Operator}}
        values: {{texts .Values}}
{{- end}}
