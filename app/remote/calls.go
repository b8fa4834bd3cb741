// Package remote is the engine as a window in another process has it: the calls that the two share,
// and a client that fills the interfaces of ui/engine with them. app/serve is the other end.
package remote

import (
	"encoding/json"
	"image"

	"agentzero/agent/event"
	"agentzero/agent/llm"
	"agentzero/app/config"
	"agentzero/app/link"
	"agentzero/app/news"
	"agentzero/bridge/editor"
	"agentzero/bridge/job"
	"agentzero/bridge/peer"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
	"agentzero/ui/engine"
	"agentzero/ui/prefs"
)

// Protocol changes only if a call's meaning does. Calls and fields are added without that.
const Protocol = "1"

// The link itself.
const (
	Attach link.Stream[Hello, Update] = "attach"
	Leave  link.Note[link.None]       = "leave"
	Log    link.Note[string]          = "log"
	Quit   link.Note[link.None]       = "quit"
)

// The stage. What changes it answers with the new state.
const (
	OpenTab         link.Call[roster.TabSpec, Made[roster.TabID]]   = "tab.open"
	RenameTab       link.Call[OfTab[string], Made[link.None]]       = "tab.rename"
	CloseTab        link.Note[roster.TabID]                         = "tab.close"
	Installed       link.Call[link.None, []engine.CLI]              = "installed"
	Locate          link.Call[editor.Query, editor.Found]           = "file.locate"
	OpenFolder      link.Call[string, Made[roster.WorkspaceID]]     = "workspace.open"
	RenameWorkspace link.Call[OfWorkspace[string], Made[link.None]] = "workspace.rename"
	CloseWorkspace  link.Note[roster.WorkspaceID]                   = "workspace.close"
	DropWorkspace   link.Note[string]                               = "workspace.drop"
	ShowWorkspace   link.Note[roster.WorkspaceID]                   = "workspace.show"
)

// A tab and its screen.
const (
	Input           link.Note[OfTab[[]byte]]                      = "tab.input"
	Report          link.Note[OfTab[[]byte]]                      = "tab.report"
	Resize          link.Note[OfTab[Size]]                        = "tab.resize"
	Interrupt       link.Note[OfTab[link.None]]                   = "tab.interrupt"
	Background      link.Call[OfTab[link.None], []string]         = "tab.background"
	ReadsKeys       link.Call[OfTab[link.None], bool]             = "tab.reads_keys"
	JobStart        link.Call[OfTab[job.ID], *screen.Pos]         = "tab.job_start"
	Look            link.Call[OfTab[screen.Ask], screen.Patch]    = "screen.look"
	SetPalette      link.Note[OfTab[screen.Palette]]              = "screen.palette"
	RowStart        link.Call[OfTab[int], screen.Pos]             = "screen.row_start"
	RowAt           link.Call[OfTab[screen.Pos], int]             = "screen.row_at"
	TextIn          link.Call[OfTab[screen.Span], string]         = "screen.text"
	WordAt          link.Call[OfTab[screen.Pos], screen.Span]     = "screen.word"
	LinkAt          link.Call[OfTab[screen.Pos], Address]         = "screen.link"
	Find            link.Call[OfTab[string], []screen.Span]       = "screen.find"
	SetCellSize     link.Note[OfTab[image.Point]]                 = "screen.cell_size"
	ClearScrollback link.Note[OfTab[link.None]]                   = "screen.clear"
	Commands        link.Call[OfTab[link.None], []screen.Command] = "screen.commands"
	Pixels          link.Call[OfTab[int], screen.Pixels]          = "screen.pixels"
)

// A workspace's moderator.
const (
	Submit          link.Call[OfWorkspace[Goal], link.None]                   = "bot.submit"
	Continue        link.Call[OfWorkspace[[]event.Event], roster.WorkspaceID] = "bot.continue"
	Retry           link.Note[OfWorkspace[link.None]]                         = "bot.retry"
	Cancel          link.Note[OfWorkspace[link.None]]                         = "bot.cancel"
	Warm            link.Note[OfWorkspace[link.None]]                         = "bot.warm"
	NewConversation link.Note[OfWorkspace[link.None]]                         = "bot.new"
	Skip            link.Note[OfWorkspace[bool]]                              = "bot.skip"
	SetFocus        link.Note[OfWorkspace[roster.TabID]]                      = "bot.focus"
	Decide          link.Note[OfWorkspace[Decision]]                          = "bot.decide"
)

// What the engine's machine stores.
const (
	PlanUndo       link.Call[string, engine.Plan]     = "undo.plan"
	ApplyUndo      link.Call[string, engine.Undone]   = "undo.apply"
	Runs           link.Call[Search, []event.RunInfo] = "journal.runs"
	RunEvents      link.Call[string, []event.Event]   = "journal.events"
	Conversation   link.Call[string, []event.Event]   = "journal.conversation"
	DeleteRun      link.Call[string, link.None]       = "journal.delete"
	SaveLayout     link.Note[[]byte]                  = "layout.save"
	ChangeSettings link.Call[Change, Made[link.None]] = "settings.change"
	ReloadSettings link.Call[link.None, link.None]    = "settings.reload"
	IgnoredKeys    link.Call[link.None, link.None]    = "settings.ignored"
	Profiles       link.Call[link.None, Loaded]       = "peers.list"
	SaveProfile    link.Call[peer.Profile, link.None] = "peers.save"
)

// Its models.
const (
	Survey     link.Call[link.None, Made[llm.Survey]] = "models.survey"
	CheckModel link.Call[link.None, Made[link.None]]  = "models.check"
	UseModel   link.Call[Choice, Made[link.None]]     = "models.use"
	SetKey     link.Call[Key, link.None]              = "models.key"
	Pull       link.Stream[Transfer, Progress]        = "models.pull"
	Import     link.Stream[Transfer, Progress]        = "models.import"
	Export     link.Stream[Transfer, Progress]        = "models.export"
)

// ErrWindowOpen refuses a plain launch while the machine has a window.
var ErrWindowOpen = phrase.Errorf("app.agentzero_already_running", "AgentZero is already running")

// ErrFlags is wrapped by the refusal of a launch's flags.
var ErrFlags = phrase.Errorf("link.flags", "the launch is refused")

// Hello is who attaches, and what it has already.
type Hello struct {
	Protocol string
	// Engine and Seen are from the last attachment, if there was one.
	Engine int64
	Seen   news.Tick

	Flags config.Flags
	Dir   string
	Tabs  []roster.TabSpec
	Alone bool // it would rather raise a window that is open
	// Program is the window's, if that is on the engine's machine. It shows the tray icon once no window is left.
	Program string
	Unseen  bool // it is that icon, and no window
}

// Update is one message of an attachment.
type Update struct {
	engine.News
	Seen    news.Tick
	State   *State             `json:",omitempty"`
	Welcome *Welcome           `json:",omitempty"` // in the first
	Show    roster.WorkspaceID `json:",omitempty"` // in the first, and with Raise
}

// Welcome is what does not change while an engine runs.
type Welcome struct {
	Engine                       int64
	Version                      string
	Home, SettingsPath, PeersDir string
	Layout                       []byte
}

// State is what a window shows without asking. Of two, the one with the higher Serial is the later.
type State struct {
	Serial              uint64
	Workspaces, Missing []roster.Workspace
	Settings            Settings
	Model               llm.Status
	Windows             int
}

// Settings has the default of each value that the other side's release lacks.
type Settings struct{ prefs.Settings }

// UnmarshalJSON implements json.Unmarshaler.
func (s *Settings) UnmarshalJSON(data []byte) error {
	s.Settings = prefs.Defaults()
	return json.Unmarshal(data, &s.Settings)
}

// Made is the result of a call that may have changed the state, even if it failed.
type Made[T any] struct {
	Value T
	Fault *link.Fault
	State State
}

// OfTab addresses a tab. Ids are not used again, even by a later engine.
type OfTab[T any] struct {
	Tab roster.TabID
	Arg T
}

// OfWorkspace addresses a workspace.
type OfWorkspace[T any] struct {
	Workspace roster.WorkspaceID
	Arg       T
}

// The arguments and results that have more than one value.
type (
	// Size is a screen's.
	Size struct{ Cols, Rows int }
	// Address is a link on a screen.
	Address struct {
		Text string
		Span screen.Span
	}
	// Goal may come with a command's output.
	Goal struct{ Text, Piped string }
	// Decision answers an approval.
	Decision struct {
		Approval int64
		engine.Answer
	}
	// Search picks runs.
	Search struct {
		Words string
		Limit int
	}
	// Change is made in the settings as they are by then.
	Change struct{ Before, After Settings }
	// Loaded is the peer profiles, and what is wrong with their files.
	Loaded struct {
		Profiles []peer.Profile
		Fault    *link.Fault
	}
	// Choice is a model to use.
	Choice struct{ Provider, Model string }
	// Key is a provider's.
	Key struct {
		Provider prefs.Provider
		Key      string
	}
	// Transfer names a model, and the file that it comes from or goes to.
	Transfer struct{ Name, Path string }
	// Progress is a transfer's. The last has the result.
	Progress struct {
		llm.Progress
		Result *Made[string]
	}
)
