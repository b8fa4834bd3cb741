// Package tools is the registry of what the moderator may call. A tool is one file that
// gives its spec, when it is legal, and how a call becomes an Intent. Only the gate, in
// package agent, carries an intent out. The names are a public contract.
package tools

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
)

// Name is a tool's name.
type Name string

// Spec describes a tool. Its parameters come from the struct of its arguments, and none may
// be named type, description, properties, required or nullable: gemma4 never sees those.
type Spec struct {
	Name  Name
	About string
	// Main is the parameter that a model thinks of first: by default, the first.
	Main string
	// Blank are the required parameters that may be empty.
	Blank []string
	// Forms are the calls that are legal now.
	Forms func(Facts) []Form
	// Cues makes it a recipe, which is offered only for a step that has a word from each of these lists.
	Cues []string

	Writes   bool // it is meant to change something
	Composes bool // the model writes the change, and picks nothing
	Peers    bool // it is offered once the conversation has a peer
	Team     bool // it is offered once the conversation has a peer, or a goal has named an AI CLI
	Work     bool // it is offered once the conversation has a worktree
	Sends    bool // it gives work to a tab
	InTurn   bool // it waits for the earlier work of its reply in its tab
	OnFiles  bool // it waits for every earlier command of its reply
}

// Tool is an entry of the registry.
type Tool struct {
	Spec
	// Schema is that of its arguments, from which its grammar and their validation come too.
	Schema  func() *jsonschema.Schema
	prepare func(*World, json.RawMessage) (Intent, error)
}

var registry []*Tool

// Define registers a tool whose arguments are an A. Prepare may look, but has no effect.
func Define[A any](spec Spec, prepare func(*World, A) (Intent, error)) Name {
	t := &Tool{Spec: spec}
	t.Schema = sync.OnceValue(func() *jsonschema.Schema {
		schema, err := jsonschema.For[A](nil)
		if err != nil {
			panic(err)
		}
		for _, p := range schema.Properties {
			if p.Items != nil { // a list may not be null: few servers take two types
				p.Type, p.Types = "array", nil
			}
		}
		if schema.AdditionalProperties = nil; schema.Properties == nil {
			schema.Properties = map[string]*jsonschema.Schema{}
		}
		return schema
	})
	t.prepare = func(w *World, raw json.RawMessage) (Intent, error) {
		var args A
		if err := json.Unmarshal(raw, &args); err != nil {
			return Intent{}, err
		}
		return prepare(w, args)
	}
	// A model favours the first tool of a list, and a command can do the most.
	if spec.Name == TermSend {
		registry = slices.Insert(registry, 0, t)
	} else {
		registry = append(registry, t)
	}
	return spec.Name
}

// Tool returns the registry's entry, or one that can do nothing.
func (n Name) Tool() *Tool {
	if i := slices.IndexFunc(registry, func(t *Tool) bool { return t.Name == n }); i >= 0 {
		return registry[i]
	}
	return &Tool{Spec: Spec{Name: n}, Schema: func() *jsonschema.Schema { return &jsonschema.Schema{} }}
}

// Params are the parameters' names, in their order.
func (t *Tool) Params() []string { return t.Schema().PropertyOrder }

// First is the main parameter, or "" if there is none.
func (t *Tool) First() string {
	if t.Main != "" || len(t.Params()) == 0 {
		return t.Main
	}
	return t.Params()[0]
}

// Prepare turns a call into what the gate needs.
func (c Call) Prepare(w *World) (Intent, error) {
	t := c.Name.Tool()
	if t.prepare == nil {
		return Intent{}, fmt.Errorf("there is no tool %q", c.Name)
	}
	return t.prepare(w, c.JSON)
}

// All lists the registry, always in the same order.
func All() []*Tool { return slices.Clone(registry) }

// Offer says which tools a conversation has.
type Offer struct {
	Peers  bool // it has, or has had, a peer
	Work   bool // or a worktree
	Team   bool // a goal has named an AI CLI that is installed
	NoWait bool // ReAct is off
}

// Tools lists those on offer. Recipes are not among them: each is offered when it fits.
func (o Offer) Tools() []*Tool {
	return slices.DeleteFunc(All(), func(t *Tool) bool { return t.Cues != nil || !o.has(t) })
}

func (o Offer) has(t *Tool) bool {
	return (o.Peers || !t.Peers) && (o.Work || !t.Work) && (o.Team || o.Peers || !t.Team) && (!o.NoWait || t.Name != Wait && t.Name != Assign)
}

// About is what a model is told of a tool.
func (o Offer) About(t *Tool) string {
	if t.Name == TermSend && o.NoWait {
		return "Send a shell command. Returns at once; see its output with term_read."
	}
	return t.About
}
