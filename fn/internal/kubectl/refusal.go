package kubectl

import "placement.fn/set-placement/internal/pattern"

// refusalWords keeps the part of the API server's refusal that names who has refused a pod. The rest may quote the pod's variables.
type refusalWords struct{}

var whoRefuses = pattern.Lazy(`admission webhook "[\w.-]+" denied the request|failed calling webhook "[\w.-]+"|` +
	`ValidatingAdmissionPolicy '[\w.-]+'|(exceeded|failed) quota: [\w.-]+|violates PodSecurity "[\w.:]+"|serviceaccount "[\w.-]+" not found|` +
	`no PriorityClass with name [\w.-]+|RuntimeClass "[\w.-]+" not found|unable to validate against any security context constraint`)

func (refusalWords) keep(value any) any {
	message, _ := value.(string)
	if words := whoRefuses().FindString(message); words != "" {
		return words
	}
	return nil
}
