package ui

import (
	"cmp"
	"maps"

	"agentzero/ui/prefs"
)

// settingNames are the commands' names under [keys], where they are a public contract.
var settingNames = map[commandID]string{
	cmdNewTab: "new_tab", cmdSSH: "new_ssh_tab", cmdOtherCLI: "new_cli_tab", cmdRenameTab: "rename_tab",
	cmdCloseTab: "close_tab", cmdNextTab: "next_tab", cmdPreviousTab: "previous_tab", cmdCopy: "copy",
	cmdPaste: "paste", cmdFind: "find",
	cmdSplitRight: "split_right", cmdSplitDown: "split_down", cmdZoomPane: "zoom_pane", cmdDetach: "detach_pane",
	cmdEven:            "even_panes",
	cmdPreviousCommand: "previous_command", cmdNextCommand: "next_command", cmdCopyOutput: "copy_output", cmdWhy: "why_failed",
	cmdClearScrollback: "clear_scrollback",
	cmdWorktree:        "new_worktree", cmdReview: "review", cmdRemoveWorktree: "remove_worktree",
	cmdOpenFolder: "open_folder", cmdRenameWorkspace: "rename_workspace", cmdCloseWorkspace: "close_workspace", cmdNextWorkspace: "next_workspace",
	cmdPreviousWorkspace: "previous_workspace",
	cmdNewConversation:   "new_conversation", cmdApprove: "approve", cmdAlways: "approve_always", cmdAllowPrograms: "approve_programs",
	cmdAllowEdits: "approve_edits", cmdEdit: "edit_approval", cmdDeny: "deny", cmdSkip: "skip",
	cmdBackground: "background", cmdRetry: "retry", cmdUndo: "undo", cmdStop: "stop",
	cmdFocus: "swap_focus", cmdCards: "focus_cards", cmdToggleCards: "toggle_cards", cmdTile: "tile",
	cmdSidebar: "toggle_sidebar", cmdFullScreen: "full_screen", cmdZoomIn: "zoom_in", cmdZoomOut: "zoom_out",
	cmdZoomReset: "zoom_reset",
	cmdPalette:   "palette", cmdMenu: "menu", cmdHistory: "history", cmdModels: "models",
	cmdSettings: "settings", cmdNewWindow: "new_window", cmdCloseWindow: "close_window", cmdQuit: "quit",
}

// rebind gives the commands the user's keys. A command whose own key was given to another is left with none.
func (w *Window) rebind() {
	chosen, taken := maps.Collect(w.prefs.Keys.Each), map[key]bool{}
	keyFor := func(setting string) (k key) {
		if chord, err := prefs.ParseChord(setting); err == nil {
			k = keyOf(chord.Stroke)
		}
		return k
	}
	for _, setting := range chosen {
		taken[keyFor(*setting)] = true
	}
	for id := range w.commands {
		c := &w.commands[id]
		c.setting = cmp.Or(c.setting, settingNames[commandID(id)])
		if setting := chosen[c.setting]; setting != nil && *setting != "" {
			c.key = keyFor(*setting)
		} else if taken[c.key] {
			c.key = key{}
		}
	}
}

// Shortcuts lists the commands that can be given a key, with those that they have now.
func (w *Window) Shortcuts() (all []prefs.Shortcut) {
	for _, c := range w.commands {
		if c.setting != "" {
			all = append(all, prefs.Shortcut{Setting: c.setting, Title: c.name, Key: c.key.String()})
		}
	}
	return all
}
