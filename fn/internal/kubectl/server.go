package kubectl

import (
	"context"
	"encoding/json"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"
)

// A Server is the version of an API server, and the APIs that it serves.
type Server struct {
	Version string
	APIs    []string // each as group/version
}

// Server asks the cluster.
func (k Kubectl) Server(ctx context.Context) (Server, error) {
	var (
		info   version.Info
		groups metav1.APIGroupList
	)
	k, err := k.locate(ctx)
	if err != nil {
		return Server{}, err
	}
	infoText, err := k.get(ctx, "/version")
	if err != nil {
		return Server{}, err
	}
	groupsText, err := k.get(ctx, "/apis")
	if err != nil {
		return Server{}, err
	}
	err = errors.Join(json.Unmarshal(infoText, &info), json.Unmarshal(groupsText, &groups))
	server := Server{Version: info.GitVersion, APIs: []string{"v1"}}
	for _, group := range groups.Groups {
		for _, v := range group.Versions {
			server.APIs = append(server.APIs, v.GroupVersion)
		}
	}
	return server, err
}
