package compile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gcnca/gcnca/internal/compile/radv"
)

const driverTitle = "Mesa's RADV driver"

// ServeChild must be the first thing that a program does if it compiles shaders,
// since it runs itself again to host the driver. In such a child, ServeChild
// does not return; elsewhere it only reads one environment variable.
func ServeChild() { radv.Serve() }

// callDriver compiles one pipeline in a child process.
func (j *job) callDriver(request radv.Request) (*radv.Reply, error) {
	library, err := radv.Library(j.tools[RADV])
	if err != nil {
		return nil, err
	}
	request.Library, request.Chip = library, j.Chip
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if err := os.Symlink(self, filepath.Join(j.dir, radv.Disassembler)); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	input, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	reply, err := j.runChild(invocation{path: self, env: radv.Environ(j.Chip, ""), stdin: input})
	if err == nil && reply.Error != "" {
		if shim := radv.FindShim(library); shim != "" {
			reply, err = j.runChild(invocation{path: self, env: radv.Environ(j.Chip, shim), stdin: input})
		}
	}
	if err == nil && reply.Error != "" {
		err = fmt.Errorf("%s failed: %s", driverTitle, j.messages(reply.Error))
	}
	return reply, err
}

func (j *job) runChild(child invocation) (*radv.Reply, error) {
	child.strays = radv.CodeFiles
	_, err := j.execute(driverTitle, child)
	if failure, ok := errors.AsType[*ToolError](err); ok {
		// Go catches a signal in the library, names it, and prints stacks that help no user.
		if before, after, found := strings.Cut("\n"+failure.Messages, "\nSIG"); found {
			signal, _, _ := strings.Cut(after, "\n")
			failure.Crash, failure.Messages = "SIG"+signal, strings.TrimSpace(before)
		}
	}
	if err != nil {
		return nil, err
	}
	data, err := j.read(RADV, radv.ReplyFile)
	if err != nil {
		return nil, err
	}
	reply := new(radv.Reply)
	return reply, errors.Join(json.Unmarshal(data, reply), os.Remove(filepath.Join(j.dir, radv.ReplyFile)))
}
