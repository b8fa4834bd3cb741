package undo

import (
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"agentzero/bridge/phrase"
)

// A pack is a file of contents, end to end. Whoever has it open can still read it after its eviction.
type pack struct {
	mu      sync.Mutex
	file    *os.File
	written *atomic.Int64
}

var errDamaged = phrase.Errorf("undo.stored_copy_damaged", "its stored copy is damaged")

func (s *Store) openPack(path string, flags int) (*pack, error) {
	f, err := openToAppend(path, flags)
	if err != nil {
		return nil, err
	}
	return &pack{file: f, written: &s.written}, nil
}

// openToAppend makes the file's folders too, if flags has O_CREATE.
func openToAppend(path string, flags int) (*os.File, error) {
	flags |= os.O_RDWR | os.O_APPEND
	f, err := os.OpenFile(path, flags, 0o600)
	if os.IsNotExist(err) && flags&os.O_CREATE != 0 {
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			f, err = os.OpenFile(path, flags, 0o600)
		}
	}
	return f, err
}

// put asks where the content went only afterwards, since other processes append too.
func (p *pack) put(content []byte) (at int64, err error) {
	if len(content) == 0 {
		return 0, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, err := p.file.Write(content); err != nil {
		return 0, err
	}
	p.written.Add(int64(len(content)))
	end, err := p.file.Seek(0, io.SeekCurrent)
	return end - int64(len(content)), err
}

func (p *pack) get(st state) ([]byte, error) {
	if p == nil || st.Size < 0 || st.Size > standard.file {
		return nil, errDamaged
	}
	content := make([]byte, st.Size)
	if _, err := p.file.ReadAt(content, st.At); err != nil || hash(content) != st.Sum {
		return nil, errDamaged
	}
	return content, nil
}

func (p *pack) close() {
	if p != nil {
		_ = p.file.Close()
	}
}
