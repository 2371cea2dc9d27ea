// Package safefile writes files so that a refusal, a kill or a full disk never
// spoils one. A whole file appears complete or not at all, and a growing file
// keeps its whole records.
//
// Links are followed, not replaced. Pipes and devices are written in place.
package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// IsStream reports whether path is a pipe, a device or an open descriptor,
// which can only be written once, from start to end.
func IsStream(path string) bool {
	if _, descriptor := resolve(path); descriptor {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// resolve follows links to the name that a write would create or replace. It
// stops at a name such as /dev/fd/1: a file behind that belongs to whoever
// opened it.
func resolve(path string) (target string, descriptor bool) {
	const mostLinks = 40
	for range mostLinks {
		// Split keeps "link/..", which Dir and Join would clean to the wrong place.
		folder, name := filepath.Split(path)
		if actual, err := filepath.EvalSymlinks(folder + "."); err == nil {
			folder = actual + string(filepath.Separator)
			path = filepath.Join(actual, name)
		}
		if folder == "/dev/fd/" || strings.HasPrefix(folder, "/proc/") && strings.HasSuffix(folder, "/fd/") {
			return path, true
		}
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if path = next; !filepath.IsAbs(next) {
			path = folder + next
		}
	}
	return path, false
}

// Same reports whether writing one path would overwrite the other, which need
// not exist yet.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil || errB == nil {
		return errA == nil && errB == nil && os.SameFile(infoA, infoB) && infoA.Mode()&fs.ModeDevice == 0
	}
	a, _ = resolve(a)
	b, _ = resolve(b)
	folderA, errA := os.Stat(filepath.Dir(a))
	folderB, errB := os.Stat(filepath.Dir(b))
	// Many file systems ignore case, and nothing tells which before a write.
	return errA == nil && errB == nil && os.SameFile(folderA, folderB) && strings.EqualFold(filepath.Base(a), filepath.Base(b))
}

// Check says why path could not be written, and leaves what is there alone.
func Check(path string) error {
	if IsStream(path) {
		return nil // opening a pipe to find out would end its reader
	}
	file, err := Create(path)
	if err != nil {
		return err
	}
	file.Discard()
	return nil
}

// writable returns what is at path, or nil, unless that must not be replaced.
func writable(path string) (fs.FileInfo, error) {
	if path == "" {
		return nil, errors.New("the name is empty")
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a folder")
	}
	// A rename would replace a file that its owner has made read-only.
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	return info, f.Close()
}

// createBeside makes a hidden file in target's folder. Unlike os.CreateTemp it
// leaves the permissions to the umask.
func createBeside(target string) (*os.File, error) {
	folder := filepath.Dir(target)
	f, err := os.OpenFile(filepath.Join(folder, fmt.Sprintf(".orrery-%016x.tmp", rand.Uint64())), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no folder %s", folder)
	}
	return f, err
}

func openStream(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
}

// failure names the file that the user asked for, not the temporary one.
func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	} else if inner, ok := errors.AsType[*os.LinkError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
