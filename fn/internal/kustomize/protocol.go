package kustomize

import (
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"placement.fn/set-placement/fn/internal/limit"
)

// This file has what a parent and its worker say to each other, in JSON on the worker's stdin and stdout. The parent gives
// an order, and then an answer to each request, until a message has the outcome.

// workerVariable is in the environment of a worker.
const workerVariable = "SET_PLACEMENT_KUSTOMIZE_WORKER"

// greeting is a worker's first byte. A program that embeds set-placement may print before that, as it initializes.
const greeting = 0

type order struct {
	Dir   string
	Known []exchange // the worker need not make these requests
}

type exchange struct {
	Request request
	Answer  answer
}

// A message is a request, or the outcome.
type message struct {
	Request request
	Outcome *outcome
}

type request struct {
	Path      string
	WantsText bool // of the file, and not its real path
}

func textOf(path string) request {
	return request{Path: path, WantsText: true}
}

type answer struct {
	Text  []byte
	Dir   filesys.ConfirmedDir
	File  string
	Error string
}

type outcome struct {
	Manifests  []byte
	BuildError BuildError
	Limit      limit.Error
}
