package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"agentzero/app/home"
	"agentzero/bridge/ipc"
)

const botChatHelp = `Usage: bot-chat MESSAGE... [--from TAB]

Reports to the app that owns this tab. 'DONE(TAB, SUMMARY)' or 'DONE(SUMMARY)'
ends the tab's job; other text is shown as a card. "-" reads standard input.

  --from TAB, -From TAB   whose report it is, when this is not run in a tab`

var errNoText = errors.New("there is no text to report: run bot-chat 'DONE(TAB, SUMMARY)'")

// botChatCmd reads its own arguments, since a message may look like a flag.
type botChatCmd struct {
	Args []string `arg:"" optional:"" name:"message"`
}

func (b *botChatCmd) Run(c *console) error {
	if len(b.Args) == 1 && (b.Args[0] == "--help" || b.Args[0] == "-h") {
		_, err := fmt.Fprintln(c.out, botChatHelp)
		return err
	}
	text, from, err := splitBotChat(b.Args)
	if err != nil {
		return usage(err)
	}
	if text == "-" {
		data, err := io.ReadAll(io.LimitReader(transform.NewReader(c.in, unicode.BOMOverride(transform.Nop)), ipc.MaxText+1))
		if err != nil {
			return err
		}
		text = string(data)
	}
	if err := report(c.ctx, text, from); errors.Is(err, errNoText) {
		return usage(err)
	} else if err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.out, "Reported.")
	return err
}

// splitBotChat takes --from out of the arguments, wherever it stands. All else is text.
func splitBotChat(args []string) (text, from string, err error) {
	var words []string
	for i := 0; i < len(args); i++ {
		flag, value, joined := strings.Cut(strings.Replace(args[i], ":", "=", 1), "=")
		switch flag = strings.ToLower(flag); {
		case args[i] == "--":
			return strings.Join(append(words, args[i+1:]...), " "), from, nil
		case flag != "--from" && flag != "-from":
			words = append(words, args[i])
		case joined:
			from = value
		case i+1 == len(args):
			return "", "", fmt.Errorf("%s needs a tab's name", args[i])
		default:
			i++
			from = args[i]
		}
	}
	return strings.Join(words, " "), from, nil
}

func report(ctx context.Context, text, from string) error {
	switch {
	case len(text) > ipc.MaxText:
		return ipc.ErrTooBig
	case strings.TrimSpace(text) == "":
		return errNoText
	}
	r := ipc.Report{Tab: os.Getenv(ipc.EnvTab), From: strings.TrimSpace(from), Text: text}
	if socket := os.Getenv(ipc.EnvSocket); socket != "" {
		return r.Send(ctx, socket)
	}
	dirs, err := home.Find()
	if err != nil {
		return err
	}
	return r.SendIn(ctx, dirs.Run)
}
