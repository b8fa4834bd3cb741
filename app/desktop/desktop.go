// Package desktop puts the window on the screen and wires it to the engine. It
// is the only part of app that knows Fyne.
package desktop

import (
	"context"
	"errors"
	"io"
	"log"
	"os"
	"runtime/debug"
	"sync"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	_ "agentzero/app/desktop/hush" // for its init
	"agentzero/app/desktop/native"
	"agentzero/app/remote"
	"agentzero/assets"
	"agentzero/ui"
	"agentzero/ui/look"
)

// gcPercent is low because the heap is mostly fonts, which cost nothing to scan,
// and Go's usual 100 would let garbage pile up to their size.
const gcPercent = 20

// Run shows a window until the user closes it, or ctx or the engine ends. It must be called on the
// main goroutine. A plain launch raises the window that is open already, if there is one, and returns.
func Run(ctx context.Context, launch Launch) error {
	debug.SetGCPercent(-1) // until the fonts are in, nearly all that is allocated stays in use
	// The engine and its shells start while the display is being opened.
	var engine *remote.Client
	attached := make(chan error)
	go func() {
		var err error
		engine, err = launch.attach(ctx)
		attached <- err
	}()
	a := newApp(launch.Version)
	noDisplay := openDisplay()
	if err := <-attached; errors.Is(err, remote.ErrWindowOpen) {
		return nil
	} else if err != nil {
		return err
	}
	if noDisplay != nil {
		launch.giveUp(ctx, engine)
		return noDisplay
	}
	defer engine.Close()

	log.SetOutput(io.MultiWriter(engine.Log(), os.Stderr)) // Fyne reports its faults there
	win := a.NewWindow("AgentZero")
	win.SetMaster()
	ui.Prepare(a, win, engine.Settings().Get(), engine.Welcome().Layout)
	var fonts sync.WaitGroup
	fonts.Go(func() { // meanwhile, Show draws no text
		look.LoadFonts()
		debug.SetGCPercent(gcPercent)
		go debug.FreeOSMemory() // what reading them left would otherwise lie under the display's buffers
	})
	win.Show()
	fonts.Wait()
	h := newHost(engine, a, win)
	defer h.close()
	native.TakeKeys(win, h.window)
	native.Sleep(win)
	a.Lifecycle().SetOnStarted(func() {
		go launch.near.Follow(ctx, h.window.SettingsSaved)
		context.AfterFunc(ctx, func() { fyne.Do(a.Quit) })
	})
	a.Run()
	return nil
}

func newApp(version string) fyne.App {
	fyneapp.SetMetadata(fyne.AppMetadata{
		ID: "io.github.agentzero", Name: "AgentZero", Version: version, Icon: fyne.NewStaticResource("icon.png", assets.Icon),
		Migrations: map[string]bool{"fyneDo": true},
	})
	// Fyne would keep a file of preferences outside our folders: with no ID here it
	// reads none, and without the hook it writes none.
	a := stillApp{native.Wrap(fyneapp.NewWithID(""))}
	a.Lifecycle().(interface{ SetOnStoppedHookExecuted(func()) }).SetOnStoppedHookExecuted(nil)
	fyne.SetCurrentApp(a)
	return a
}

// stillApp turns Fyne's animations off. A blinking cursor alone would repaint the
// whole window many times a second for as long as the prompt box has the focus.
type stillApp struct{ fyne.App }

func (a stillApp) Settings() fyne.Settings { return stillSettings{a.App.Settings()} }

type stillSettings struct{ fyne.Settings }

func (stillSettings) ShowAnimations() bool { return false }
