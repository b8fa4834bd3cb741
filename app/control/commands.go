package control

import (
	"context"
	"encoding/json"
	"net/http"

	"agentzero/agent/event"
	"agentzero/bridge/roster"
)

// Tab is a line of "agentzero tabs --json". Its names are a public contract, as are Sent's and Screen's.
type Tab struct {
	Name      string `json:"name"`
	Workspace string `json:"workspace"`
	Kind      string `json:"kind"` // shell or peer
	Profile   string `json:"profile,omitempty"`
	State     string `json:"state"`
	Dir       string `json:"dir"`
	Job       int64  `json:"job,omitempty"`
	Session   string `json:"session,omitempty"` // the id of a peer's own conversation
}

// Sent is a job that a tab has taken.
type Sent struct {
	Tab string `json:"tab"`
	Job int64  `json:"job"`
}

// Screen is a tab's last lines.
type Screen struct {
	Tab  string `json:"tab"`
	Text string `json:"text"`
}

// Stopped says whether there was a run to stop.
type Stopped struct {
	Stopped bool `json:"stopped"`
}

func (s *Server) tabs(context.Context, request) (tabs []Tab, _ error) {
	for _, w := range s.stage.Workspaces() {
		for _, t := range w.Tabs {
			tab := Tab{Name: t.Name, Workspace: w.Name, Kind: "shell", State: string(t.State), Dir: t.Dir, Job: int64(t.Job)}
			if t.Peer {
				tab.Kind, tab.Profile, tab.Session = "peer", t.Profile, t.Session
			}
			tabs = append(tabs, tab)
		}
	}
	return tabs, nil
}

func (s *Server) send(_ context.Context, req request) (Sent, error) {
	tab, err := s.stage.Tab(req.Tab)
	if err != nil {
		return Sent{}, err
	}
	job, err := s.bots.Of(tab.Workspace()).Send(tab, req.Text)
	return Sent{tab.Info().Name, int64(job)}, err
}

func (s *Server) read(_ context.Context, req request) (Screen, error) {
	tab, err := s.stage.Tab(req.Tab)
	if err != nil {
		return Screen{}, err
	}
	return Screen{tab.Info().Name, tab.Screen().Tail(req.Lines)}, nil
}

func (s *Server) key(ctx context.Context, req request) (Sent, error) {
	tab, err := s.stage.Tab(req.Tab)
	if err != nil {
		return Sent{}, err
	}
	info := tab.Info()
	return Sent{info.Name, int64(info.Job)}, tab.Press(ctx, req.Key, req.Text)
}

func (s *Server) stop(_ context.Context, req request) (Stopped, error) {
	workspace, err := s.workspaceOf(req.Whose)
	if err != nil {
		return Stopped{}, err
	}
	active := s.feed.active(workspace)
	s.bots.Of(workspace).Cancel()
	return Stopped{active}, nil
}

// wait returns the end of a job, of a tab's last job, or of the run. A tab that
// is busy with the user's own command ends with no job.
func (s *Server) wait(ctx context.Context, req request) (event.Event, error) {
	if req.Job == 0 && req.Tab == "" {
		workspace, err := s.workspaceOf(req.Whose)
		if err != nil {
			return event.Event{}, err
		}
		return s.feed.runEnd(ctx, workspace)
	}
	if req.Job != 0 {
		return s.feed.jobEnd(ctx, req.Job)
	}
	tab, err := s.stage.Tab(req.Tab)
	if err != nil {
		return event.Event{}, err
	}
	changed, stop := s.stage.Watch()
	defer stop()
	job, open := s.feed.lastJob(tab.Info().Name)
	for !open && (tab.Info().State == roster.Working || tab.Info().State == roster.Starting) {
		job = 0
		select {
		case <-changed:
		case <-ctx.Done():
			return event.Event{}, ctx.Err()
		}
	}
	if job == 0 {
		return event.Event{Type: event.Job, State: event.Ended, Tab: tab.Info().Name}, nil
	}
	return s.feed.jobEnd(ctx, job)
}

// ask streams the events of the run that the goal starts or joins.
func (s *Server) ask(ctx context.Context, req request, w http.ResponseWriter) error {
	workspace, err := s.workspaceOf(req.Whose)
	if err != nil {
		return err
	}
	events, stop := s.feed.follow()
	defer stop()
	if err := s.bots.Of(workspace).As(s.host.Moderator()).Submit(req.Text); err != nil {
		return err
	}
	run := ""
	for {
		select {
		case <-events.Ready():
		case <-ctx.Done():
			return nil // the client sees a stream with no end
		}
		for _, e := range events.Take() {
			if e.WorkspaceID != workspace {
				continue
			}
			if run == "" && e.Type == event.Goal {
				run = e.Run
			}
			if run == "" || e.Partial || e.Run != run && e.Type != event.Goal {
				continue
			}
			if e.Run != run { // a new goal has taken over the jobs that the run still awaited
				e = event.Event{Time: e.Time, Workspace: e.Workspace, Seq: e.Seq, Run: run, Type: event.End, Status: event.Complete}
			}
			if json.NewEncoder(w).Encode(e) != nil || e.Final() {
				return nil
			}
		}
		_ = http.NewResponseController(w).Flush() // a client that has left ends ctx
	}
}
