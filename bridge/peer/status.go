package peer

import (
	"encoding/base64"
	"strings"
)

// StatusCode is the OSC by which a program tells its state.
const StatusCode = 7501

// A program that asks StatusQuery tells its state only once it has StatusReply.
const (
	StatusQuery = "?"
	StatusReply = "\x1b]7501;?\x1b\\"
)

// Status is what a CLI says of itself. Unknown takes back what it said before.
type Status struct {
	State   State
	Message string
}

// ParseStatus reads "state=blocked:app=codex:msg=BASE64". A record with an id
// is about a part of the program's work, and is not the program's state.
func ParseStatus(data string) (status Status, ok bool) {
	for field := range strings.SplitSeq(data, ":") {
		switch key, value, _ := strings.Cut(field, "="); key {
		case "state":
			ok = value == "clear" || status.State.UnmarshalText([]byte(value)) == nil
		case "msg":
			if text, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "=")); err == nil {
				status.Message = strings.ToValidUTF8(string(text), "\uFFFD")
			}
		case "id":
			return Status{}, false
		}
	}
	return status, ok
}
