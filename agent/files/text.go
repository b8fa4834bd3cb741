package files

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

const (
	maxText      = 10_000_000 // bytes of a file that is read or edited
	binaryProbe  = 8000       // a NUL in so many first bytes makes a file binary, as for git
	defaultLines = 200
	maxRead      = 32_000 // bytes of one Read
	maxLineShown = 2000
	utf8BOM      = "\ufeff"
)

// A document is a text file, taken apart so that it can be put together the same.
type document struct {
	Place
	info  fs.FileInfo
	data  []byte
	utf16 encoding.Encoding
	bom   bool
	raw   string // without the BOM, and with its own line ends
	text  string // raw with LF ends
	eol   string // the commonest line end
}

// utf16Of knows UTF-16, which Windows PowerShell writes, by its BOM alone.
func utf16Of(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

func isBinary(data []byte) bool {
	return bytes.IndexByte(data[:min(len(data), binaryProbe)], 0) >= 0
}

// decode returns nil for what is not text.
func decode(data []byte) *document {
	d, body := &document{data: data, eol: "\n"}, data
	if enc := utf16Of(data); enc != nil {
		decoded, _ := enc.NewDecoder().Bytes(data)
		if again, _ := enc.NewEncoder().Bytes(decoded); bytes.Equal(again, data) {
			d.utf16, body = enc, decoded
		}
	}
	if isBinary(body) {
		return nil
	}
	d.raw, d.bom = strings.CutPrefix(string(body), utf8BOM)
	d.text = toLF(d.raw)
	if lines := strings.Count(d.text, "\n"); lines == 0 && strings.Contains(d.raw, "\r") {
		d.eol, d.text = "\r", strings.ReplaceAll(d.raw, "\r", "\n")
	} else if 2*(len(d.raw)-len(d.text)) > lines {
		d.eol = "\r\n"
	}
	return d
}

func (d *document) encode(raw string) []byte {
	if d.bom {
		raw = utf8BOM + raw
	}
	if d.utf16 != nil {
		raw, _ = d.utf16.NewEncoder().String(raw)
	}
	return []byte(raw)
}

func toLF(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

// open opens a regular file, and nothing else: reading a FIFO or a device may never end.
func (r Root) open(p Place) (f *os.File, info fs.FileInfo, err error) {
	if info, err = os.Stat(p.Real); err != nil {
		return nil, nil, r.missing(p)
	} else if info.IsDir() {
		return nil, nil, fmt.Errorf("%s is a folder, not a file. List it, and pick a file", p.Path)
	} else if !info.Mode().IsRegular() {
		return nil, nil, fmt.Errorf("%s is a pipe, socket or device, not a file. Pick a regular file", p.Path)
	}
	err = r.at(p.Real, func(root *os.Root, name string) error {
		f, err = root.OpenFile(name, readFlags, 0)
		return err
	})
	if err != nil {
		return nil, nil, cannot("read", p.Path, err)
	}
	return f, info, nil
}

func (r Root) load(p Place) (*document, error) {
	f, info, err := r.open(p)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	limit := int64(maxText + 1)
	if info.Size() > maxText {
		limit = binaryProbe
	}
	data, err := io.ReadAll(io.LimitReader(f, limit))
	if err != nil {
		return nil, cannot("read", p.Path, err)
	}
	d := decode(data)
	if d == nil {
		return nil, fmt.Errorf("%s is a binary file (%s), not text. It cannot be read or edited as text", p.Path, size(info.Size()))
	}
	if n := max(info.Size(), int64(len(data))); n > maxText {
		return nil, fmt.Errorf("%s is too large (%s; the limit is %s). Search it, or use a command such as head or tail", p.Path, size(n), size(maxText))
	}
	d.Place, d.info = p, info
	return d, nil
}

// Text returns a file's whole text, with LF line ends and no BOM. Bytes that are not UTF-8 stay as they are.
func (r Root) Text(path string) (string, error) {
	d, err := r.load(r.Locate(path))
	if err != nil {
		return "", err
	}
	return d.text, nil
}

// Read shows lines of a file: 200 unless told, from the first unless told. A negative from counts from the end.
// Notes in square brackets follow the text: how many lines are left, and that the file is not UTF-8.
func (r Root) Read(path string, from, lines int) (string, error) {
	d, err := r.load(r.Locate(path))
	if err != nil {
		return "", err
	}
	total := countLines(d.text)
	if from < 0 {
		from += total + 1
	}
	if from = max(from, 1); total == 0 {
		return "[The file is empty]", nil
	} else if from > total {
		return "", fmt.Errorf("%s has only %s. Read from an earlier line", d.Path, Count(total, "line"))
	}
	if lines <= 0 {
		lines = defaultLines
	}
	var b strings.Builder
	last := 0
	for line := range strings.Lines(d.text) {
		if last+1-from >= lines || b.Len() >= maxRead {
			break
		}
		if last++; last < from {
			continue
		}
		line = strings.TrimSuffix(line, "\n")
		if len(line) > maxLineShown {
			line = fmt.Sprintf("%s[line cut: it has %d bytes]", clip(line, maxLineShown), len(line))
		}
		b.WriteString(printable(line) + "\n")
	}
	if last < total {
		fmt.Fprintf(&b, "[Lines %d-%d of %d. %s left: read on with from=%d]\n", from, last, total, Count(total-last, "line"), last+1)
	} else if from > 1 {
		fmt.Fprintf(&b, "[Lines %d-%d of %d. 0 lines left]\n", from, last, total)
	}
	if !utf8.ValidString(d.text) {
		b.WriteString("[The file is not UTF-8: \ufffd stands for bytes that cannot be shown]\n")
	}
	return strings.TrimSuffix(b.String(), "\n"), nil
}

func countLines(text string) int {
	n := strings.Count(text, "\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		n++
	}
	return n
}

func printable(s string) string { return strings.ToValidUTF8(s, "\ufffd") }

// clip cuts s to about limit bytes, between characters.
func clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return s[:wordStart(s, runeStart(s, limit), limit)] + "…"
}

// longestKey is more than any usual key or token has.
const longestKey = 200

// wordStart moves a cut back by up to most bytes, out of what may be a key: the mask would not know half of one.
func wordStart(s string, cut, most int) int {
	inKey := func(b byte) bool {
		return 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' || strings.IndexByte("_-+/.", b) >= 0
	}
	start, end := cut, cut
	for end < len(s) && end-cut <= longestKey && inKey(s[end]) {
		end++
	}
	for end > cut && start > 0 && end-start <= longestKey && inKey(s[start-1]) {
		start--
	}
	if end-start <= longestKey && cut-start < most {
		return start
	}
	return cut
}

func runeStart(s string, i int) int {
	for back := 1; back < utf8.UTFMax && i > 0 && !utf8.RuneStart(s[i]); back++ {
		i--
	}
	return i
}
