package tools

// NextStep is how a model that is led through a goal says that it is done with a step.
var NextStep = Define(Spec{
	Name: "next_step", About: "goes on, if this step is done", Cues: []string{},
	Forms: func(Facts) []Form { return One() },
}, func(*World, struct{}) (Intent, error) {
	return unguarded(func() (Result, error) { return Result{Text: "On to the next step."}, nil })
})

// PutBack is the recipe that takes back an edit after which a check is no better.
const PutBack Name = "put_back"
