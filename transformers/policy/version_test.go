package policy

import "testing"

func TestTheAPIVersionFollowsTheCluster(t *testing.T) {
	for _, test := range []struct {
		release string
		served  []string
		want    string // empty for an error
	}{
		{release: "", want: "v1"},
		{release: "v1.36.0-eks-1", want: "v1"},
		{release: "v1.34.3+k3s1", want: "v1beta1"},
		{release: "v1.35.0", served: []string{"v1", "admissionregistration.k8s.io/v1beta1"}, want: "v1beta1"},
		{release: "v1.35.0", served: []string{"v1"}},
		{release: "v1.33.9"},
	} {
		if got, err := APIVersionFor(test.release, test.served); got != test.want || (err == nil) != (test.want != "") {
			t.Errorf("%+v: got %q, %v", test, got, err)
		}
	}
}
