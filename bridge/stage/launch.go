package stage

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"

	"agentzero/bridge/child"
	"agentzero/bridge/peer"
	"agentzero/bridge/phrase"
	"agentzero/bridge/pty"
	"agentzero/bridge/roster"
	"agentzero/bridge/shell"
	"agentzero/bridge/tab"
)

// launch is how a tab's program is started.
type launch struct {
	argv    []string // its first word is a full path
	env     []string
	stem    string        // of the tab's name, if it was given none
	profile *peer.Profile // nil unless it is a peer
	shell   bool          // it is the user's shell, not a command
}

// otherTerminal is what describes the terminal that the app itself was started from.
var otherTerminal = []string{
	"TMUX", "TMUX_PANE", "STY", "COLUMNS", "LINES", "TERMCAP", "TERM_PROGRAM_VERSION", "TERM_SESSION_ID",
	"VTE_VERSION", "WT_SESSION", "WINDOWID", "KITTY_WINDOW_ID", "ALACRITTY_WINDOW_ID", "ITERM_SESSION_ID",
	"DESKTOP_STARTUP_ID", "XDG_ACTIVATION_TOKEN",
}

// isShell reports whether a tab is to run the user's own shell.
func isShell(spec roster.TabSpec) bool {
	profile := cmp.Or(strings.TrimSpace(spec.Profile), roster.ShellProfile)
	return strings.TrimSpace(spec.Command) == "" && strings.EqualFold(profile, roster.ShellProfile)
}

// plan works out what a tab runs, or why it cannot.
func (s *Stage) plan(spec roster.TabSpec) (launch, error) {
	c := s.config.Load()
	env := c.environ()
	if !isShell(spec) {
		env = without(s.Login().Over(env), c.HideEnv)
	}
	l := launch{stem: roster.ShellProfile, env: append(without(env, otherTerminal),
		"TERM=xterm-256color", "COLORTERM=truecolor", "TERM_PROGRAM=AgentZero", "PWD="+spec.Dir)}
	if runtime.GOOS == "darwin" && getenv(l.env, "LANG") == "" {
		l.env = append(l.env, "LANG=en_US.UTF-8") // the Dock starts apps with no locale
	}
	if err := s.planPeer(spec, &l); err != nil {
		return l, err
	}
	switch {
	case l.profile != nil:
	case strings.TrimSpace(spec.Command) != "":
		l.argv = words(spec.Command, l.env)
	default:
		l.argv, l.shell = c.shell(), true
	}
	path := getenv(l.env, "PATH")
	program, err := lookPath(spec.Dir, path, l.argv[0])
	if !l.shell && err != nil {
		path = s.searchPath()
		program, err = lookPath(spec.Dir, path, l.argv[0])
	}
	if err != nil && l.shell {
		return l, phrase.Errorf("tab.shell_not_found", "the shell %q was not found: install it, or choose another in Settings", l.argv[0])
	} else if err != nil {
		return l, phrase.Errorf("tab.not_installed_not_path", "%q is not installed, or not on PATH: install it, or give its full path", l.argv[0])
	}
	l.argv[0] = program
	l.env = append(without(l.env, []string{"PATH"}), "PATH="+c.withBin(path))
	return l, nil
}

// start runs a tab's program.
func (s *Stage) start(t *tab.Tab, l launch) error {
	l.env = slices.Concat(l.env, s.peerEnv(t.ID()), s.workEnv(t.Info().Spec.Root))
	err := t.Start(func(dir string) (tab.Program, error) { return s.program(l, dir) })
	if err != nil {
		return phrase.Errorf("tab.not_start", "could not start %s: %w", l.argv[0], err)
	}
	return nil
}

// program writes the files that a launch needs in dir.
func (s *Stage) program(l launch, dir string) (tab.Program, error) {
	c := s.config.Load()
	l.argv, l.env = slices.Clone(l.argv), append(slices.Clone(l.env), "PWD="+dir)
	p := tab.Program{Peer: l.profile, RemoveFiles: func() {}}
	if l.shell {
		s.integrate(&l, &p)
	} else if l.profile == nil && filepath.Base(l.argv[0]) == "ssh" {
		s.integrateSSH(&l, &p)
	}
	if c.Confine != nil {
		l.argv = c.Confine(l.argv)
	}
	path, err := lookPath(dir, getenv(c.environ(), "PATH"), l.argv[0])
	if err != nil {
		p.RemoveFiles()
	}
	p.Spec = pty.Spec{Path: path, Argv: l.argv, Env: l.env, Dir: dir, Shell: l.shell && c.Outlive}
	return p, err
}

// searchPath is the inherited PATH, after what only the login shell has. Its first call may be slow.
func (s *Stage) searchPath() string {
	return s.origin.Load().login.Path(getenv(s.config.Load().environ(), "PATH"))
}

// integrate adds our snippet to a shell's launch. Without it the tab still works, and its jobs end by quiet.
func (s *Stage) integrate(l *launch, p *tab.Program) {
	c := s.config.Load()
	options := shell.Options{
		Path: l.argv[0], Bin: c.bin(), UserZDOTDIR: getenv(l.env, "ZDOTDIR"), LoginEnv: s.origin.Load().fromIcon, Hide: c.HideEnv,
		PlainHosts: c.plainHosts(),
		Login:      runtime.GOOS == "darwin" && c.Env == nil, // as in every terminal there
	}
	if args := l.argv[1:]; slices.Equal(args, []string{"-l"}) || slices.Equal(args, []string{"--login"}) {
		options.Login = true
	} else if len(args) > 0 {
		return
	}
	var in *shell.Integration
	dir, remove, err := child.TempDir(c.RunDir, "tab")
	if err == nil {
		p.RemoveFiles, options.Dir = remove, dir
		in, err = shell.Integrate(options)
	}
	switch {
	case err == nil:
		p.RemoveFiles = func() { in.Close(); remove() }
		l.argv, l.env = append(l.argv[:1], in.Args...), append(l.env, in.Env...)
		p.Integration = in
	case !errors.Is(err, shell.ErrUnknown):
		s.log.Warn().Err(err).Msg("no shell integration")
	case options.Login:
		l.argv = append(l.argv[:1], "-l")
	case options.LoginEnv: // its login files might drop bot-chat from PATH for good
		l.env = append(without(s.origin.Load().login.Over(l.env), c.HideEnv), "PATH="+c.withBin(s.searchPath()))
	}
}

// integrateSSH has the ssh of a tab of its own take our integration to the host.
func (s *Stage) integrateSSH(l *launch, p *tab.Program) {
	c := s.config.Load()
	dir, remove, err := child.TempDir(c.RunDir, "tab")
	if err == nil {
		p.RemoveFiles = remove
		p.Integration, err = shell.IntegrateSSH(shell.Options{Path: l.argv[0], Dir: dir, PlainHosts: c.plainHosts()})
	}
	if err != nil {
		s.log.Warn().Err(err).Msg("no shell integration")
		return
	}
	in := p.Integration
	p.RemoveFiles = func() { in.Close(); remove() }
	l.argv, l.env = slices.Concat(in.Args, l.argv[1:]), append(l.env, in.Env...)
}

func (c *Config) plainHosts() string {
	if c.DataDir == "" {
		return ""
	}
	return filepath.Join(c.DataDir, "ssh-plain")
}

func (c *Config) environ() []string {
	if c.Env != nil {
		return without(c.Env, c.HideEnv)
	}
	return without(os.Environ(), c.HideEnv)
}

func (c *Config) bin() string {
	if c.DataDir == "" {
		return ""
	}
	return filepath.Join(c.DataDir, "bin")
}

func (c *Config) withBin(path string) string {
	if c.bin() == "" {
		return path
	}
	return c.bin() + string(os.PathListSeparator) + path
}

// shell is the command line of the user's shell.
func (c *Config) shell() []string {
	env := c.environ()
	name := cmp.Or(strings.TrimSpace(c.Shell), defaultShell(env))
	if _, err := os.Stat(name); err == nil && filepath.IsAbs(name) {
		return []string{name} // a path may hold spaces
	}
	return words(name, env)
}

func lookPath(dir, path, program string) (string, error) {
	return interp.LookPathDir(dir, expand.ListEnviron("PATH="+path, "PATHEXT="+os.Getenv("PATHEXT")), program)
}

func getenv(env []string, name string) string { return expand.ListEnviron(env...).Get(name).String() }

// without returns a copy of env that lacks some variables.
func without(env, names []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.ContainsFunc(names, func(n string) bool {
			return n == name || runtime.GOOS == "windows" && strings.EqualFold(n, name)
		})
	})
}
