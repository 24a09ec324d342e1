package fetch

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/pattern"
)

// ErrNotPulled is the error for an address in a run that may not use the network.
var ErrNotPulled = errors.New("it needs the network")

// A Remote is a file or a folder that was pulled.
type Remote struct {
	tree.Copy
	Path string // absolute, in the Copy
}

var (
	login = pattern.Lazy(`://[^/@\s]*@`)
	// webAddress matches what curl is given.
	webAddress = pattern.Lazy(`(?i)^https?://`)
	// gitSigns matches what tells a folder in a Git repository from a file on the web.
	gitSigns = pattern.Lazy(`[?&](ref|version)=|[^:]//|\.git($|[/?])|/_git/`)
	// exactVersion matches a commit or a full version, whose files are taken never to change.
	exactVersion = pattern.Lazy(`(^|/)([0-9a-f]{40}|v?\d+\.\d+\.\d+)($|/)`)
	// gitHost matches the start of a Git address, up to the repository's path.
	gitHost = pattern.Lazy(`(?i)^((https?|ssh)://[^/]+/|[a-z][a-z0-9-]*@[^/:]+[/:]|github\.com[/:])`)
	// repositoryPath matches the path of a repository, as kustomize tells it from the folder that follows.
	repositoryPath = pattern.Lazy(`^(.*?_git/[^/]+)(?:/|$)|^(.*?)//|^(.*?\.git)(?:/|$)|^([^/]+/[^/]+)(?:/|$)`)
)

// WithoutLogin takes the user and the password from each address in a text.
func WithoutLogin(text string) string {
	return login().ReplaceAllString(text, "://")
}

// Base pulls an entry of a kustomization's resources or components. As in kustomize, a web address may be a file or a repository.
func (s *Store) Base(address string) (Remote, error) {
	if !webAddress().MatchString(address) {
		return s.folder(address)
	}
	first, second := s.manifests, s.folder
	if gitSigns().MatchString(address) {
		first, second = second, first
	}
	remote, err := first(address)
	if err != nil {
		if other, otherErr := second(address); otherErr == nil {
			return other, nil
		}
	}
	return remote, err
}

// manifests refuses the page that a web server has for a repository.
func (s *Store) manifests(address string) (Remote, error) {
	remote, err := s.File(address)
	if err != nil {
		return remote, err
	}
	text, err := os.ReadFile(remote.Path)
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")) {
		return remote, errors.New("it is a web page")
	}
	return remote, err
}

// File pulls the file at a web address. The file keeps its name, which a generator takes for a key.
func (s *Store) File(address string) (Remote, error) {
	parsed, err := url.Parse(address)
	if err != nil || !webAddress().MatchString(address) {
		return Remote{}, errors.New("it is not a web address")
	}
	name := path.Base(parsed.Path)
	if !filepath.IsLocal(name) || name == "." {
		name = "download"
	}
	dir, err := s.pull(address, exactVersion().MatchString(parsed.Path), func(folder string) error {
		args := []string{"--silent", "--show-error", "--fail", "--location", "--globoff", "--proto", "=http,https", "--url", address}
		text, err := call{program: "curl", args: args}.run(s.Scope)
		if err := cmp.Or(err, s.spend(len(text))); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(folder, name), text, 0o600)
	})
	prefix := parsed.Scheme + "://" + parsed.Host + strings.TrimSuffix(parsed.Path, name)
	return Remote{tree.Copy{Dir: dir, Prefix: prefix}, filepath.Join(dir, name)}, err
}

// A gitAddress is a folder of a Git repository.
type gitAddress struct {
	url, folder, revision string
}

func parseGitAddress(address string) (gitAddress, error) {
	address, rawQuery, _ := strings.Cut(strings.TrimPrefix(address, "git::"), "?")
	query, _ := url.ParseQuery(rawQuery) // kustomize passes over what it cannot read too
	host := gitHost().FindString(address)
	rest := address[len(host):]
	match := repositoryPath().FindStringSubmatch(rest)
	if host == "" || match == nil {
		return gitAddress{}, errors.New("it is no address of a Git repository by HTTP or SSH")
	}
	switch {
	case strings.HasPrefix(strings.ToLower(host), "github.com"):
		host = "https://github.com/"
	case !strings.Contains(host, "://"):
		host = host[:len(host)-1] + ":"
	}
	parsed := gitAddress{
		url: host + cmp.Or(match[1:]...), folder: path.Clean("./" + rest[len(match[0]):]), revision: cmp.Or(query.Get("ref"), query.Get("version"), "HEAD"),
	}
	if !filepath.IsLocal(parsed.folder) || !revisionName().MatchString(parsed.revision) {
		return gitAddress{}, errors.New("its folder or its ref is not valid")
	}
	return parsed, nil
}

func (s *Store) folder(address string) (Remote, error) {
	at, err := parseGitAddress(address)
	if err != nil {
		return Remote{}, err
	}
	dir, err := s.pull(at.url+"\x00"+at.revision, exactVersion().MatchString(at.revision), func(folder string) error { return s.clone(at, folder) })
	return Remote{tree.Copy{Dir: dir, Prefix: WithoutLogin(at.url) + "@" + at.revision + ":"}, filepath.Join(dir, at.folder)}, err
}

func (s *Store) clone(at gitAddress, folder string) error {
	dir, err := s.Scope.TempDir("")
	if err != nil {
		return err
	}
	git := repository{s, dir}
	if _, err := git.read(nil, "init", "--quiet", "--bare", "--template="); err != nil {
		return err
	}
	args := []string{"--git-dir=" + dir, "fetch", "--quiet", "--depth=1", "--no-tags", "--", at.url, at.revision}
	if _, err := (call{program: "git", args: args, variables: []string{"GIT_ALLOW_PROTOCOL=http:https:ssh"}, mayPrompt: true}).run(s.Scope); err != nil {
		return err
	}
	blobs, err := git.filesAt("FETCH_HEAD")
	if err != nil {
		return err
	}
	return git.write(blobs, folder)
}

// pull returns the real path of a folder that fill has written. If its content never changes, it stays in the user's cache.
func (s *Store) pull(key string, isExact bool, fill func(folder string) error) (string, error) {
	if !s.Pull {
		return "", ErrNotPulled
	}
	return s.once(key, func() (string, error) {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		cache = filepath.Join(cache, "set-placement", "remotes")
		kept := filepath.Join(cache, fmt.Sprintf("%x", sha256.Sum256([]byte(key))))
		if isExact && !tree.IsMissing(kept) {
			return tree.RealPath(kept), nil
		}
		if err := os.MkdirAll(cache, 0o700); err != nil {
			return "", err
		}
		folder, err := s.Scope.TempDir(cache)
		if err == nil {
			err = fill(folder)
		}
		if err == nil && isExact && os.Rename(folder, kept) == nil { // it fails if another run was first
			folder = kept
		}
		return tree.RealPath(folder), err
	})
}
