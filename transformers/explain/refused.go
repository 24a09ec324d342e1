package explain

import (
	"fmt"

	"k8s.io/pod-security-admission/api"

	"placement.fn/set-placement/internal/admission"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/placement"
)

func whenRefused(on check.OnCluster) string {
	if on.Crowded != nil {
		return " together with the other workloads"
	}
	return ""
}

func refused(on check.OnCluster, when string) Wording {
	count := on.AmongOthers()
	if count.Fit > 0 {
		when += fmt.Sprintf(", after %d of %d replicas", count.Fit, count.Replicas)
	}
	words := describeRefusal(count.Refusal)
	return Wording{Cause: "is refused by the API server" + when + ": " + words.cause + ".", Advice: words.advice}
}

func refusedIfMadeAgain(refusal admission.Refusal) Wording {
	words := describeRefusal(refusal)
	return Wording{Cause: "keeps its pods, but they would be refused if made again: " + words.cause + ".", Advice: words.advice}
}

type refusalWords struct {
	cause, advice string
}

// describeRefusal is the one place that puts a refusal into English.
func describeRefusal(refusal admission.Refusal) refusalWords {
	switch r := refusal.(type) {
	case admission.InvalidField:
		return refusalWords{r.Field + ": " + r.ErrorBody(), "Correct that field."}
	case admission.ImmutableField:
		return refusalWords{fmt.Sprintf("the %s exists with another %s, which cannot be updated", r.Kind, r.Field), adviseRecreation(r)}
	case admission.ViolatesPodSecurity:
		return refusalWords{
			fmt.Sprintf("the namespace %s enforces the Pod Security level %s, which forbids: %s", r.Namespace, r.Enforced, r.Violations.ForbiddenDetail()),
			fmt.Sprintf("Change those fields to meet the level %s, or run it in a namespace whose label %s allows them.",
				r.Enforced.Level, api.EnforceLevelLabel),
		}
	case admission.WebhookDown:
		state := "has no ready pod"
		if r.IsServiceMissing {
			state = "does not exist"
		}
		return refusalWords{
			fmt.Sprintf("the webhook %s fails closed, and its Service %s %s", r.Webhook, r.Service, state),
			"Keep a pod of the webhook running, or leave this namespace out of its namespaceSelector.",
		}
	case admission.MissingClass:
		return refusalWords{fmt.Sprintf("the %s %s does not exist", r.Kind, r.Name), "Create it, or correct its name."}
	case admission.WrongPriority:
		source := "a pod with no PriorityClass"
		if r.Class != "" {
			source = "the PriorityClass " + r.Class
		}
		return refusalWords{fmt.Sprintf("its priority is %d, and that of %s is %d", r.Stated, source, r.Want), "Remove priority from its pod spec."}
	case admission.NamespaceTerminating:
		return refusalWords{"the namespace " + r.Name + " is being deleted", "Wait until it is gone, and create it again."}
	case admission.SelectorConflict:
		return refusalWords{
			fmt.Sprintf("its nodeSelector has %s=%s, and its %s %s asks for %s=%s", r.Key, r.Own, r.Kind, r.Name, r.Key, r.Added),
			"Change one of the two.",
		}
	case admission.TolerationNotAllowed:
		return refusalWords{
			"its namespace does not allow the toleration " + placement.FormatToleration(r.Toleration),
			"Remove it, or add it to the namespace's tolerationsWhitelist.",
		}
	case admission.OutOfRange:
		return refusalWords{describeOutOfRange(r), "Change its resources, or the LimitRange."}
	case admission.OverQuota:
		amount := func(n int64) string { return cluster.FormatAmount(r.Resource, n) }
		return refusalWords{
			fmt.Sprintf("the ResourceQuota %s allows %s of %s, %s is used, and the next pod needs %s", r.Quota, amount(r.Hard), r.Resource, amount(r.Used),
				amount(r.Requested)),
			"Ask for less, or have the quota raised.",
		}
	case admission.TooManyObjects:
		return refusalWords{
			fmt.Sprintf("the ResourceQuota %s allows %d of %s, and it needs one more", r.Quota, r.Hard, r.Resource),
			"Delete one that is not in use, or have the quota raised.",
		}
	case admission.UnspecifiedForQuota:
		return refusalWords{
			fmt.Sprintf("the ResourceQuota %s counts %s, which one of its containers does not set", r.Quota, r.Resource),
			"Set it on every container, or give the namespace a LimitRange with a default.",
		}
	}
	panic(fmt.Sprintf("no words for %T", refusal))
}

// adviseRecreation gives the way round a field that cannot be updated. A StatefulSet adopts the pods that it still selects.
func adviseRecreation(r admission.ImmutableField) string {
	command := deleteCommand(r.Kind, r.Namespace, r.Name)
	switch {
	case r.Field == admission.FieldSelector:
		return "Keep the selector, or delete it first, which stops its pods: `" + command + "`."
	case r.Field == admission.FieldClaimTemplates:
		return "Delete it first and leave its pods running: `" + command + " --cascade=orphan`. The claims that exist do not change."
	case r.Kind == "StatefulSet":
		return "Delete it first and leave its pods running: `" + command + " --cascade=orphan`."
	}
	return "Give it a new name, or delete it first: `" + command + "`."
}

func describeOutOfRange(r admission.OutOfRange) string {
	who := "the pod"
	if r.Container != "" {
		who = "the container " + r.Container
	}
	if r.Claim != "" {
		who = "its claim " + r.Claim
	}
	have, bound := cluster.FormatAmount(r.Resource, r.Have), cluster.FormatAmount(r.Resource, r.Bound)
	if r.Rule == admission.RangeDefault {
		return fmt.Sprintf("%s requests %s of %s, above the default limit of %s from the LimitRange %s", who, have, r.Resource, bound, r.LimitRange)
	}
	if r.Rule == admission.RangeRatio {
		have, bound = fmt.Sprint("a ratio of ", float64(r.Have)/1000), fmt.Sprint(float64(r.Bound)/1000)
	}
	if r.Have == 0 {
		have = "none set"
	}
	return fmt.Sprintf("the LimitRange %s has a %s of %s for %s, and %s has %s", r.LimitRange, r.Rule, bound, r.Resource, who, have)
}
