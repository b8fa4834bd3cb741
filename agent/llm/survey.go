package llm

import (
	"fmt"

	"agentzero/bridge/phrase"
)

// ErrNoOllama is returned when no Ollama is running and none is installed.
var ErrNoOllama = phrase.Errorf("model.no_ollama_running_installed", `no Ollama is running or installed: get it from ollama.com/download, or run "make run" in AgentZero's source`)

// Survey is what a provider's server has, and what it could get.
type Survey struct {
	Address string
	Version string // of an Ollama; empty for another server, which cannot install models
	Program string // the Ollama that we started, if any
	Memory  int64  // bytes in the server's machine; 0 if not known
	Offers  []Offer
}

// MemoryText gives Memory as it is sold: in whole gigabytes of 2^30 bytes, with
// what the system keeps for itself.
func (s Survey) MemoryText() string { return fmt.Sprintf("%d GB", (s.Memory+1<<30-1)>>30) }

// Offer is a model that is installed, or one that we suggest.
type Offer struct {
	Name        string
	Size        int64 // bytes once installed; 0 if not known
	Download    int64 // bytes to fetch; 0 once it is installed
	Fit         Fit
	InUse       bool
	Cloud       bool
	Recommended bool // the best suggestion for this machine
}

// Fit compares a model with a machine's memory.
type Fit int

// From best to worst.
const (
	FitUnknown Fit = iota
	Fits
	Tight
	TooLarge
)
