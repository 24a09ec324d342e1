package policy

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"
)

// APIVersionFor returns the version of MutatingAdmissionPolicy in a release of Kubernetes, or v1 if the release is not known.
// served holds each group/version of the API server, and is empty if those are not known.
func APIVersionFor(release string, served []string) (string, error) {
	const (
		beta = "admissionregistration.k8s.io/v1beta1"
		ways = "use a rewrite or `patches`, or give --api-version to print a policy all the same"
	)
	v, _ := version.ParseGeneric(release)
	switch {
	case v == nil || v.AtLeast(version.MajorMinor(1, 36)):
		return "v1", nil
	case v.LessThan(version.MajorMinor(1, 34)):
		return "", fmt.Errorf("the cluster runs Kubernetes %s, and a policy needs 1.34 for v1beta1, or 1.36 for v1; %s", release, ways)
	case len(served) > 0 && !slices.Contains(served, beta):
		return "", fmt.Errorf("the cluster runs Kubernetes %s and does not serve %s, which a policy needs there; switch it on, %s", release, beta, ways)
	}
	return "v1beta1", nil
}
