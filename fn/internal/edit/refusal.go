package edit

import (
	"cmp"
	"strings"

	"placement.fn/set-placement/fn/internal/manifest"
)

// A refusal is why an update is not written, and the way out.
type refusal struct {
	why, remedy string
}

// of words the refusal for the thing that it concerns.
func (r refusal) of(origin manifest.Origin, name string) manifest.Unreached {
	return manifest.Unreached{Origin: origin, What: name + ", " + r.why, Remedy: r.remedy}
}

var (
	shared = refusal{
		"which shares a list or a patch with a release that needs other values",
		"Give its overlay a patch that sets that list, and run this again.",
	}
	sharedTemplate = refusal{
		"which has no file of values of its own, and shares its template with a release that needs other values",
		"Give it a file in this repository under valueFiles, and run this again.",
	}
	unknownClusters = refusal{
		"whose ApplicationSet also deploys to clusters that are not known here, and that may need other settings",
		"Give each cluster a SetPlacement with `destination.labels`, or have one SetPlacement with no `match` for all.",
	}
	appendedTo = refusal{
		"which needs other items in a list that a patch appends to",
		"Delete the operation that appends to its values or postRenderers, and run this again.",
	}
	overridden = refusal{
		"whose values the build sets in a way that no edit of a manifest or a patch changes",
		"Find its values with `set-placement values --chart`, and put them where they take effect.",
	}
	sharedManifest = refusal{
		"which shares its file with a workload that needs another placement, and has no kustomization or deployer of its own to patch it",
		"Deploy it through a kustomization for each destination, and run this again.",
	}
	overriddenManifest = refusal{
		"whose placement the build sets in a way that no edit of a manifest or a patch changes",
		"Edit what sets it, such as a transformer or a replacement, or use `set-placement policy`.",
	}
	harmfulManifest = refusal{
		"since with the edits another object would be built otherwise",
		"Give it a kustomization of its own, and run this again.",
	}
	harmful = refusal{
		"since with the edits another release would be built otherwise",
		"Find its values with `set-placement values --chart`, and put them where only it takes them from.",
	}
)

func renderedBy(chart string) refusal {
	return refusal{
		"which " + chart + " renders, so that no file has its values",
		"Find its values with `set-placement values --chart`, and put them into the template or the values that it is rendered from.",
	}
}

func deploysMore(file string) refusal {
	return refusal{
		"since a new file " + file + " would change what else the repository deploys",
		"Keep the files of values out of the folders that Applications deploy and that generators list.",
	}
}

func notGiven(file string) refusal {
	return refusal{
		"which is built from " + file + ", which is not among the files given",
		"Give the directory that has all its files and their overlays.",
	}
}

func usedByOthers(file string, users []string) refusal {
	return refusal{
		"since an edit of " + file + " would also change " + strings.Join(users, " and ") + ", which this run was not given",
		"Give those too, or give only the overlay that is to change.",
	}
}

func usedByUnbuilt(file string, users []string) refusal {
	return refusal{
		"since " + file + " is also used by " + strings.Join(users, " and ") + ", which cannot be built here",
		"Give only the overlay that is to change; `set-placement check` says what that build lacks.",
	}
}

func usedOutOfReach(file string, user manifest.Object) refusal {
	return refusal{
		"since " + user.String() + " may deploy " + file + " too, to a cluster that is out of reach and may need other settings",
		"`set-placement check` says what is missing to reach it. Or give the whole repository, and one SetPlacement with no `match`.",
	}
}

func changesObject(file, object, bundle string) refusal {
	return refusal{
		"since an edit of " + file + " would also change " + object + " in " + cmp.Or(bundle, "the repository"),
		"Give only the overlay that is to change, or keep that object from reading the release.",
	}
}

func generated(file string) refusal {
	return refusal{
		"since " + file + " is generated, and no kustomization or deployer of its own can patch it",
		"Deploy it through a kustomization, or change what generates the file.",
	}
}

func notInWorkingTree(file string) refusal {
	return refusal{
		"which is built from " + file + ", and not from the working tree",
		"Place it where it comes from, and deploy that revision.",
	}
}

func inSubmodule(file string) refusal {
	return refusal{
		"since " + file + " is in a submodule, and no kustomization or deployer of its own can patch it",
		"Deploy it through a kustomization, or run this in the submodule, or --exclude it.",
	}
}

func ignoredByGit(file string) refusal {
	return refusal{"since git ignores " + file + ", so that no deployer would get an edit of it", "Commit the file, or --exclude it."}
}

func withoutComments(file string) refusal {
	return refusal{
		"since " + file + " is JSON, which has no comment for the mark, and no kustomization or deployer of its own can patch it",
		"Name the file .yaml.",
	}
}

func notEditable(file string, err error) refusal {
	return refusal{"since " + file + " cannot be edited: " + err.Error(), ""}
}
