package diagnose

import (
	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/problem"
)

func released(m check.Move) []problem.Problem {
	if !m.IsReleased() {
		return nil
	}
	secrets := ""
	if len(m.Secrets) > 0 {
		secrets = ", with the " + english.Plural(len(m.Secrets), "Secret ", "Secrets ") + english.Enumerate(m.Secrets)
	}
	return problem.WarnOrAccept(m.Subject, finding.Released, "was pinned to the control plane and may now run beside ordinary pods"+secrets+".",
		"To keep it apart, "+releaseRemedy(m)+"; if this is fine, add `released` to `accept`.")
}

func releaseRemedy(m check.Move) string {
	if m.Stance == placement.Require {
		return "taint its pool and add other workers, since ordinary pods have no workers but the pool's"
	}
	if m.Decision.RulePool {
		return "set `place` in its rule to `require`"
	}
	if pool := m.Decision.Pool; pool.Exists() && !pool.IsControlPlane() {
		return "set " + stanceSetting(m) + " to `require`"
	}
	return "use the profile `dedicated-controller-pool` with `--others keep`, and name tainted nodes for it with `--pool-selector` and `--pool-taints`"
}
