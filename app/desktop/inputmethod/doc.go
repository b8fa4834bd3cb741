// Package inputmethod talks to a Linux desktop's input method: IBus and fcitx5
// over D-Bus, and any other by XIM, through a child process. The input method may
// be absent, hang, die or restart at any time, and costs the window one wait at most.
package inputmethod
