package build

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/kustomize/kyaml/filesys"
)

// slowFiles keep kustomize waiting.
type slowFiles struct {
	filesys.FileSystem
	until <-chan struct{}
}

func (f slowFiles) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	<-f.until
	return f.FileSystem.CleanedAbs(path)
}

func TestABuildIsGivenUpAfterItsTime(t *testing.T) {
	_, err := runKustomize(slowFiles{filesys.MakeFsInMemory(), t.Context().Done()}, "/", time.Millisecond)
	if !strings.Contains(fmt.Sprint(err), "longer than the limit") {
		t.Errorf("got the error %v", err)
	}
}
