package child

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// Background names nothing: Windows has no jobs behind a prompt that could be told from the shell's own helpers.
func (*Process) Background() []string { return nil }

func start(cmd *exec.Cmd, _ bool) (stop func(), err error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED | windows.CREATE_NO_WINDOW
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	if stop, err = enclose(cmd.Process.Pid); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	return stop, err
}

// Adopt is Start for a process that the caller has created suspended, as ConPTY needs.
func Adopt(pid int) (*Process, error) {
	p, err := os.FindProcess(pid)
	if err != nil {
		return nil, err
	}
	stop, err := enclose(pid)
	if err != nil {
		_ = p.Kill()
		return nil, err
	}
	return watch(pid, stop, func() int {
		state, _ := p.Wait()
		return exitCode(state)
	}), nil
}

// enclose puts a suspended process in a job before it can start another, and lets it run.
// Windows ends the job when its one handle closes, which it does however the app ends.
func enclose(pid int) (stop func(), err error) {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME, false, uint32(pid))
	if err != nil {
		return nil, err
	}
	defer windows.CloseHandle(process)
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	stop = func() {
		_ = windows.TerminateJobObject(job, 1)
		_ = windows.CloseHandle(job)
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK
	var pinner runtime.Pinner // its address is passed as a number, which would not follow a stack that moves
	pinner.Pin(&limits)
	defer pinner.Unpin()
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = windows.AssignProcessToJobObject(job, process)
	}
	if err == nil {
		if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
			err = windows.NTStatus(status)
		}
	}
	if err != nil {
		stop()
		return nil, err
	}
	return stop, nil
}

func exitCode(state *os.ProcessState) int { return state.ExitCode() }

// TempDir makes a folder in parent. Nothing removes it if the app is killed.
func TempDir(parent, pattern string) (dir string, remove func(), err error) {
	dir, err = os.MkdirTemp(parent, pattern)
	return dir, func() { _ = os.RemoveAll(dir) }, err
}
