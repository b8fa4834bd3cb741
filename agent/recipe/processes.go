package recipe

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/tools"
)

var portNumber = regexp.MustCompile(`(?i)(?:port\W{0,12}|localhost:|127\.0\.0\.1:|0\.0\.0\.0:|listen\w*\W{1,3}|\bon :?|["' (]:|포트 ?)(\d{2,5})\b|\b(\d{4,5})(?:번| ?포트| port)`)

func portsIn(text string) (ports []string) {
	for _, m := range portNumber.FindAllStringSubmatch(text, 4) {
		ports = append(ports, m[1]+m[2])
	}
	return ports
}

// ports are those that the goal names, or else that the last output or the project's settings do.
func ports(f facts) []string {
	var set []string
	for _, k := range f.Settings(goal.Parse("port").Step) {
		set = append(set, when(len(k.Value) <= 7, strings.Trim(k.Value, `"'`))...)
	}
	written := ""
	for _, name := range slices.Concat(f.Servers(), f.Resolve("readme")) {
		written += f.Text(name)
	}
	return or(back(f, func(s goal.Step) []string { return portsIn(s.Text) }), portsIn(f.Found.Data), folder.Keep(set, func(p string) bool { _, err := strconv.Atoi(p); return err == nil }), portsIn(written))
}

// live are the words for a server that runs, or is to.
var live = regexp.MustCompile(`(?i)\b(?:running|serves|(?:spin|fire|bring) (?:\w+ )?up|start|launch)\b|떠 있|띄[워우]|실행 중`)

var _ = tools.Define(reads("http_get", "requests a page from a running server", func(f facts) forms {
	s := f.Step
	urls := folder.Keep(s.Tokens, func(t string) bool {
		return strings.Contains(t, "://") || (strings.HasPrefix(t, "localhost:") || strings.HasPrefix(t, "127.0.0.1:")) && strings.Contains(t, "/")
	})
	pages := or(folder.Keep(s.Tokens, func(t string) bool { return t[0] == '/' }), when(s.Has("health, healthy"), "/health"), when(s.Has("status endpoint, status page"), "/status"),
		when(s.Has("version endpoint"), "/version"), f.Absent(s), f.Pages(s), []string{"/"})
	spelt := len(urls) > 0
	for _, port := range folder.First(ports(f), 2) {
		for _, page := range pages {
			urls = append(urls, when(!spelt, "http://localhost:"+port+"/"+strings.TrimPrefix(page, "/"))...)
		}
	}
	asks := s.Has("respond, response, reply, answer, return, say, endpoint, health, healthy, ready, status, up, alive, fetch, request, hit, call, report, page, get") || len(earlier(f)) > 0 || slices.Contains(s.Tokens, pages[0])
	return tools.If(asks && s.Kind <= goal.Run && ((f.Goal.Has("server, service, api, port, endpoint, localhost, http, app, site") || len(f.Servers()) > 0 && live.MatchString(f.Goal.Text)) && len(f.Subjects(s)) == 0 && (len(earlier(f)) > 0 || !s.Has("config, setting, code")) || strings.Contains(s.Text, "://")) && !s.Has("start, launch, fire up, spin up, bring up, going, post") && !strings.Contains(s.Text, "{"), tools.One(tools.Pick("url", urls...)))
}, always), func(w *world, a struct {
	URL string `json:"url"`
}) (intent, error) {
	curl := or(when(runtime.GOOS == "windows", "curl.exe"), []string{"curl"})[0]
	return w.Run(tools.Words(curl, "-sS", "--max-time", "10", "--retry", "2", "--retry-connrefused", "-w", `\nHTTP status %{http_code}\n`, "--url", a.URL))
})

type port struct {
	Port string `json:"port"`
}

// listeners is a command that prints the ids of the processes that listen on the port.
func (p port) listeners(w *world) (tools.Line, error) {
	if n, err := strconv.Atoi(p.Port); err != nil || n < 1 || n > 65535 {
		return nil, fmt.Errorf("%q is no port: give a number from 1 to 65535", p.Port)
	}
	switch {
	case runtime.GOOS == "windows":
		return tools.Words("Get-NetTCPConnection", "-State", "Listen", "-LocalPort", p.Port).Pipe(tools.Words("ForEach-Object", "OwningProcess")).Pipe(tools.Words("Get-Unique")), nil
	case w.View().Installed("lsof"):
		return tools.Words("lsof", "-t", "-i", "tcp:"+p.Port, "-sTCP:LISTEN"), nil
	case w.View().Installed("ss"):
		return tools.Words("ss", "-Hltnp", "sport = :"+p.Port).Pipe(tools.Words("grep", "-oP", `pid=\K\d+`)), nil
	}
	return nil, errors.New("neither lsof nor ss is installed, so ports cannot be looked at")
}

var _ = tools.Define(reads("list_ports", "shows which programs listen on which ports", func(f facts) forms {
	return tools.If(f.Step.Kind != goal.Run && !f.Step.Has("config, configured, setting, set to, default") && len(without(f.NamedFiles(f.Step), f.Servers())) == 0, tools.One())
}, "port", "started, going, listening, running, using, open, in use, busy, taken, free, process, occupy, hold, who, anything, hog"), func(w *world, _ struct{}) (intent, error) {
	switch {
	case runtime.GOOS == "windows":
		return w.Run(tools.Words("netstat", "-ano", "-p", "tcp").Pipe(tools.Words("findstr", "LISTENING")))
	case w.View().Installed("ss"):
		return w.Run(tools.Words("ss", "-ltnp").Pipe(tools.Words("tr", "-s", " ")))
	}
	return w.Run(tools.Words("lsof", "-nP", "-iTCP", "-sTCP:LISTEN"))
})

const stopping = "stop, kill, shut, terminate, free, take down, close"

var _ = tools.Define(writes("stop_port", "stops the program that listens on a port", func(f facts) forms {
	return tools.One(tools.Pick("port", without(ports(f), f.Step.Spared)...))
}, stopping, "port, server, service, it, listening, whatever"), func(w *world, a port) (intent, error) {
	ids, err := a.listeners(w)
	if err != nil {
		return intent{}, err
	}
	if runtime.GOOS == "windows" {
		return w.Run(ids.Pipe(tools.Words("Select-Object", "-Property").Raw("@{n='Id';e={$_}}")).Pipe(tools.Words("Stop-Process")))
	}
	return w.Run(ids.Pipe(tools.Words("grep", ".")), ids.Pipe(tools.Words("xargs", "kill"))) // the first fails if nothing listens
})

type process struct {
	Name string `json:"name"`
}

func processes(f facts) forms {
	names := back(f, func(s goal.Step) []string {
		return or(s.Paths, s.Quoted, folder.Keep(s.Names, func(name string) bool { return !goal.IsAcronym(name) && name[0] != '/' }), folder.Keep(f.Files(), func(name string) bool { return folder.IsCode(name) && folder.Likeness(s, name) > 0 }))
	})
	for i, name := range names {
		names[i] = name[strings.LastIndexByte(name, '/')+1:]
	}
	return tools.If(!f.Step.Has("port, tracking") && !f.AboutGit(f.Step), tools.One(tools.Pick("name", names...)))
}

var _ = tools.Define(reads("find_process", "tells whether a program is running", func(f facts) forms {
	return tools.If(f.Step.Kind == goal.Question && !f.Step.Has("port, health, respond, response, report, say, return, endpoint") && (strings.Contains(f.Step.Text, "running") || f.Step.Has("process, pid, alive, listening")), processes(f))
}, "process, pid, alive, running"), func(w *world, a process) (intent, error) {
	if runtime.GOOS == "windows" {
		return w.Run(tools.Words("Get-Process", "-Name", strings.TrimSuffix(a.Name, ".exe")))
	}
	return w.Run(tools.Words("pgrep", "-lf", "--", regexp.QuoteMeta(a.Name)))
})

var _ = tools.Define(writes("stop_process", "stops a program by its name", processes, stopping), func(w *world, a process) (intent, error) {
	if runtime.GOOS == "windows" {
		return w.Run(tools.Words("Stop-Process", "-Name", strings.TrimSuffix(a.Name, ".exe")))
	}
	return w.Run(a.kill())
})

// kill passes over an editor that has the script open, which is no run of it.
func (p process) kill() tools.Line {
	return tools.Words("pkill", "-f", "--", `^(\S*(sh|python[0-9.]*|node|ruby|perl) (-\S+ )*)?(\S*/)?`+regexp.QuoteMeta(path.Base(p.Name))+`( |$)`)
}

var _ = tools.Define(writes("restart_server", "stops the project's server and starts it again", func(f facts) forms {
	return tools.If(runtime.GOOS != "windows", tools.One(tools.Pick("name", or(folder.Keep(f.Servers(), func(name string) bool { return slices.Contains(f.NamedFiles(f.Goal.Step), name) }), f.Servers())...)))
}, "restart, relaunch, bounce"), func(w *world, a process) (intent, error) {
	start := strings.Fields(w.View().Invocation(a.Name))
	if len(start) == 0 {
		return intent{}, fmt.Errorf("%s is no script here", a.Name)
	}
	return w.Start(a.kill().Raw("; sleep 1;").Words(start...))
})

var _ = tools.Define(reads("serve_folder", "serves a folder's files, in the background", func(f facts) forms {
	dirs := or(folder.Keep(f.Named(f.Step), f.IsDir), when(f.Step.Has("this folder, this directory, current, static, these files"), "."))
	return tools.If(f.Step.Kind != goal.Question && len(f.NamedFiles(f.Step)) == 0, tools.One(tools.Pick("folder", dirs...), tools.Pick("port", or(portsIn(f.Step.Text), []string{"8000"})...)))
}, "serve, server, host, browser, preview, http, port"), func(w *world, a struct {
	Folder string `json:"folder"`
	port
}) (intent, error) {
	return w.Start(tools.Words(folder.Python(), "-m", "http.server", "--bind", "127.0.0.1", "--directory="+a.Folder, "--", a.Port))
})
