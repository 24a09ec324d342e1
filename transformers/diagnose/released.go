package diagnose

import (
	"placement.fn/set-placement/transformers/placement"
)

func released(p patient) []Problem {
	if !p.isReleased() {
		return nil
	}
	secrets := ""
	if len(p.Secrets) > 0 {
		secrets = ", with the " + plural(len(p.Secrets), "Secret ", "Secrets ") + enumerate(p.Secrets)
	}
	return about(p.Subject, Released, Warning, "was pinned to the control plane and may now run beside ordinary pods"+secrets+".",
		"To keep it apart, "+p.releaseRemedy()+"; if this is fine, add released to accept.")
}

func (p patient) releaseRemedy() string {
	if p.Decision.RulePool {
		return "set place in its rule to require"
	}
	return "use the profile dedicated-controller-pool"
}

func (p patient) wasPinned() bool {
	return p.moves() && p.From.Class(false).IsPinned()
}

func (p patient) isReleased() bool {
	switch {
	case !p.wasPinned() || p.Stance == placement.Require:
		return false
	case p.Stance == "" || p.Stance == placement.Keep: // a rule may have dropped the label
		return !p.To.Class(false).IsPinned()
	}
	return true
}
