package desktop

import (
	"context"
	"os"
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/systray"

	"agentzero/agent/event"
	"agentzero/app/config"
	"agentzero/app/control"
	"agentzero/app/home"
	"agentzero/app/remote"
	"agentzero/assets"
	"agentzero/ui"
	"agentzero/ui/notice"
	"agentzero/ui/words"
)

// Tray stands in for the window while an engine has none: it shows an icon, and sends the notifications.
// It is a process of its own, so that the engine never depends on a desktop. It must be called on the main goroutine.
func Tray(ctx context.Context, version string) error {
	// With no bus there is no tray, and asking for one would start a bus.
	if runtime.GOOS == "linux" && os.Getenv("DBUS_SESSION_BUS_ADDRESS") == "" {
		return nil
	}
	dirs, _ := home.Find()
	near, _ := config.Open(dirs)
	engine, err := remote.Connect(ctx, remote.Options{
		Hello: remote.Hello{Unseen: true}, Dial: control.Dial(dirs.Run).Connect, Version: version, Near: near,
	})
	if err != nil {
		return err
	}
	defer engine.Close()
	ui.UseLanguage(near.Get().Language)
	a := newApp(version)
	systray.Run(func() {
		systray.SetIcon(trayIcon(assets.Icon))
		systray.SetTitle("AgentZero")
		systray.SetTooltip(words.T("AgentZero is running with no window"))
		open, quit := systray.AddMenuItem(words.T("Open AgentZero"), ""), systray.AddMenuItem(words.T("Quit"), "")
		go func() {
			defer systray.Quit()
			for announce(a, engine) {
				select {
				case <-engine.News.Ready():
				case <-open.ClickedCh:
					_ = openWindow() // there is nowhere to say why not
				case <-quit.ClickedCh:
					engine.Quit()
					return
				case <-ctx.Done():
					return
				}
			}
		}()
	}, nil)
	return nil
}

// announce sends what the news is worth, and reports whether the icon is still wanted.
func announce(a fyne.App, engine *remote.Client) bool {
	for _, news := range engine.News.Take() {
		if news.Ended {
			return false
		}
		for _, talk := range news.Talks {
			for _, e := range talk.Events {
				if text := notice.Of(e, e.Type == event.End); text != "" && !talk.Whole {
					notice.Send(a, text)
				}
			}
		}
	}
	return engine.Down() == nil && engine.Others() < 0
}
