package kubectl

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"

	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
)

// A Server is the version of an API server, and the APIs that it serves.
type Server struct {
	Version string
	APIs    []string // each as group/version, and the custom kinds as group/version/Kind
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
	dotted := lists.Keep(server.APIs, func(api string) bool { return strings.Contains(api, ".") })
	server.APIs = append(server.APIs, slices.Concat(parallel.Map(dotted, func(api string) []string { return k.kindsOf(ctx, api) })...)...)
	return server, err
}

// kindsOf returns nothing for an API that does not answer. Helm goes on without its kinds too.
func (k Kubectl) kindsOf(ctx context.Context, api string) []string {
	var list metav1.APIResourceList
	if text, err := k.get(ctx, "/apis/"+api); err != nil || json.Unmarshal(text, &list) != nil {
		return nil
	}
	return lists.Unique(lists.Map(list.APIResources, func(r metav1.APIResource) string { return api + "/" + r.Kind }))
}
