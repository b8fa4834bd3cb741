// Package tools describes what the moderator may call, and turns what a model
// wrote into a checked call. It does no I/O. The names are a public contract.
package tools

// Name is a tool's name.
type Name string

// The tools.
const (
	StageStatus   Name = "stage_status"
	StageOpen     Name = "stage_open"
	TermSend      Name = "term_send"
	TermSendKey   Name = "term_send_key"
	TermRead      Name = "term_read"
	StageSend     Name = "stage_send"
	MeetingCreate Name = "meeting_create"
	MeetingSay    Name = "meeting_say"
	Wait          Name = "wait"
)

// Kind is a parameter's JSON type.
type Kind string

// The only arrays are of tab names.
const (
	String  Kind = "string"
	Boolean Kind = "boolean"
	Integer Kind = "integer"
	Array   Kind = "array"
)

// Param is one parameter. None may be named type, description, properties,
// required or nullable: gemma4 never sees those.
type Param struct {
	Name     string
	Kind     Kind
	Required bool
	About    string
}

// Spec describes a tool to a model.
type Spec struct {
	Name   Name
	About  string
	Params []Param
	// Main is the parameter that a model thinks of first, if there is one.
	Main  string
	peers bool
}

var tab = Param{Name: "tab", Kind: String}

var specs = []Spec{
	{Name: TermSend, Main: "text", About: "Run a shell command. Waits until it ends, then returns its exit status and output.", Params: []Param{
		tab, {"text", String, true, "the command"}, {"background", Boolean, false, "true for a server that keeps running"}}},
	{Name: TermSendKey, Main: "text", About: "Answer or interrupt the program running in a tab.", Params: []Param{
		tab, {"text", String, false, "typed first"}, {"key", String, false, "enter, ctrl+c, esc, up..."}}},
	{Name: TermRead, Main: "tab", About: "Show a tab's last lines.", Params: []Param{tab, {Name: "lines", Kind: Integer}}},
	{Name: StageOpen, Main: "profile", About: "Open another tab.", Params: []Param{
		{"profile", String, true, "shell, or an AI CLI"}, {Name: "name", Kind: String}}},
	{Name: StageStatus, About: "List the tabs."},
	{Name: Wait, About: "Go on waiting for work that is still running."},
	{Name: StageSend, Main: "tab", peers: true, About: "Give a task to a peer (an AI in a tab). Waits for its report.", Params: []Param{
		tab, {"text", String, true, "the task"}}},
	{Name: MeetingCreate, Main: "topic", peers: true, About: "Start a meeting of peers.", Params: []Param{
		{Name: "topic", Kind: String, Required: true}, {Name: "tabs", Kind: Array, Required: true}}},
	{Name: MeetingSay, Main: "text", peers: true, About: "Ask everyone in the meeting at once. Each hears what the others said. Waits for all replies.", Params: []Param{
		{Name: "text", Kind: String, Required: true}, {"tabs", Array, false, "only these"}}},
}

// Offer says which tools a conversation has.
type Offer struct {
	Peers  bool // it has, or has had, a peer
	NoWait bool // ReAct is off
}

// Specs lists the tools on offer, always in the same order.
func (o Offer) Specs() []Spec {
	var offered []Spec
	for _, s := range specs {
		if s.peers && !o.Peers || s.Name == Wait && o.NoWait {
			continue
		}
		if s.Name == TermSend && o.NoWait {
			s.About = "Send a shell command. Returns at once; see its output with term_read."
		}
		offered = append(offered, s)
	}
	return offered
}

// Commands reports whether the tool gives work to a tab.
func (n Name) Commands() bool { return n == TermSend || n == StageSend || n == MeetingSay }
