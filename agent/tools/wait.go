package tools

import "errors"

// Wait goes on waiting. The machine answers it, since only that knows the jobs.
const Wait Name = "wait"

var _ = Define(Spec{
	Name: Wait, About: "Go on waiting for work that is still running.",
	Forms: func(f Facts) []Form { return If(f.Running, One()) },
}, func(*World, struct{}) (Intent, error) {
	return Intent{}, errors.New("only a run can wait")
})
