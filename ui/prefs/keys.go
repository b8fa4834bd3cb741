package prefs

import "reflect"

// Keys has each command's shortcut, as ParseChord reads it. Empty is the command's own, and NoKey is none.
type Keys struct {
	NewTab            string `toml:"new_tab"`
	NewSSHTab         string `toml:"new_ssh_tab"`
	NewCLITab         string `toml:"new_cli_tab"`
	RenameTab         string `toml:"rename_tab"`
	CloseTab          string `toml:"close_tab"`
	NextTab           string `toml:"next_tab"`
	PreviousTab       string `toml:"previous_tab"`
	Copy              string `toml:"copy"`
	Paste             string `toml:"paste"`
	Find              string `toml:"find"`
	SplitRight        string `toml:"split_right"`
	SplitDown         string `toml:"split_down"`
	ZoomPane          string `toml:"zoom_pane"`
	DetachPane        string `toml:"detach_pane"`
	EvenPanes         string `toml:"even_panes"`
	PreviousCommand   string `toml:"previous_command"`
	NextCommand       string `toml:"next_command"`
	CopyOutput        string `toml:"copy_output"`
	WhyFailed         string `toml:"why_failed"`
	ClearScrollback   string `toml:"clear_scrollback"`
	OpenFolder        string `toml:"open_folder"`
	RenameWorkspace   string `toml:"rename_workspace"`
	CloseWorkspace    string `toml:"close_workspace"`
	NextWorkspace     string `toml:"next_workspace"`
	PreviousWorkspace string `toml:"previous_workspace"`
	NewWorktree       string `toml:"new_worktree"`
	Review            string `toml:"review"`
	RemoveWorktree    string `toml:"remove_worktree"`
	NewConversation   string `toml:"new_conversation"`
	Approve           string `toml:"approve"`
	ApproveAlways     string `toml:"approve_always"`
	ApprovePrograms   string `toml:"approve_programs"`
	ApproveEdits      string `toml:"approve_edits"`
	EditApproval      string `toml:"edit_approval"`
	Deny              string `toml:"deny"`
	Skip              string `toml:"skip"`
	Background        string `toml:"background"`
	Retry             string `toml:"retry"`
	Undo              string `toml:"undo"`
	Stop              string `toml:"stop"`
	SwapFocus         string `toml:"swap_focus"`
	FocusCards        string `toml:"focus_cards"`
	ToggleCards       string `toml:"toggle_cards"`
	Tile              string `toml:"tile"`
	ToggleSidebar     string `toml:"toggle_sidebar"`
	FullScreen        string `toml:"full_screen"`
	ZoomIn            string `toml:"zoom_in"`
	ZoomOut           string `toml:"zoom_out"`
	ZoomReset         string `toml:"zoom_reset"`
	Palette           string `toml:"palette"`
	Menu              string `toml:"menu"`
	History           string `toml:"history"`
	Models            string `toml:"models"`
	Settings          string `toml:"settings"`
	NewWindow         string `toml:"new_window"`
	CloseWindow       string `toml:"close_window"`
	Quit              string `toml:"quit"`
	FocusLeft         string `toml:"focus_left"`
	FocusRight        string `toml:"focus_right"`
	FocusUp           string `toml:"focus_up"`
	FocusDown         string `toml:"focus_down"`
	MoveLeft          string `toml:"move_left"`
	MoveRight         string `toml:"move_right"`
	MoveUp            string `toml:"move_up"`
	MoveDown          string `toml:"move_down"`
	ResizeLeft        string `toml:"resize_left"`
	ResizeRight       string `toml:"resize_right"`
	ResizeUp          string `toml:"resize_up"`
	ResizeDown        string `toml:"resize_down"`
	Tab1              string `toml:"tab_1"`
	Tab2              string `toml:"tab_2"`
	Tab3              string `toml:"tab_3"`
	Tab4              string `toml:"tab_4"`
	Tab5              string `toml:"tab_5"`
	Tab6              string `toml:"tab_6"`
	Tab7              string `toml:"tab_7"`
	Tab8              string `toml:"tab_8"`
	LastTab           string `toml:"last_tab"`
}

// Each yields every command's name in the file, with its setting.
func (k *Keys) Each(yield func(name string, chord *string) bool) {
	for field, value := range reflect.ValueOf(k).Elem().Fields() {
		if !yield(field.Tag.Get("toml"), value.Addr().Interface().(*string)) {
			return
		}
	}
}

// Bind sets a command's shortcut, and takes it from any other that was set to it.
func (k *Keys) Bind(command, to string) {
	for name, chord := range k.Each {
		if name == command {
			*chord = to
		} else if *chord == to && to != NoKey {
			*chord = ""
		}
	}
}
