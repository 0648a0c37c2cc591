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
	"github.com/gcnca/gcnca/internal/diag"
)

const driverTitle = "Mesa's RADV driver"

// ServeChild must be the first thing that a program does if it compiles shaders,
// since it runs itself again to host the driver. In such a child, ServeChild
// does not return; elsewhere it only reads one environment variable.
func ServeChild() { radv.Serve() }

// standIns replace the chips for which the driver calls no disassembler.
var standIns = map[string]string{"kabini": "kaveri"}

// callDriver compiles one pipeline in a child process.
func (j *job) callDriver(request radv.Request) (*radv.Reply, error) {
	library, err := radv.Library(j.tools[RADV])
	if err != nil {
		return nil, err
	}
	request.Library, request.Chip = library, mesaName(j.Chip)
	if other, ok := standIns[request.Chip]; ok {
		j.note(diag.Retargeted, "Mesa does not show its code for %s, so the code is that for %s, which has the same instruction set", request.Chip, other)
		request.Chip = other
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if err := os.Symlink(self, filepath.Join(j.dir, radv.Disassembler)); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	if j.shimChip != "" {
		request.Chip = j.shimChip
		return j.runChild(self, request, radv.FindShim(library))
	}
	reply, err := j.runChild(self, request, "")
	if err == nil && reply.Error != "" {
		if shim := radv.FindShim(library); shim != "" {
			reply, err = j.runOnShim(self, request, shim)
		}
	}
	if err == nil && reply.Error != "" {
		err = fmt.Errorf("%s failed: %s", driverTitle, j.messages(reply.Error))
	}
	return reply, err
}

// runOnShim serves a Mesa with no null device. The shim lists few chips and aborts on
// the rest, so an empty request first tells that from a crash in the shader.
func (j *job) runOnShim(self string, request radv.Request, shim string) (*radv.Reply, error) {
	for _, chip := range mesaNamesLike(j.Chip) {
		_, err := j.runChild(self, radv.Request{Library: request.Library, Chip: chip}, shim)
		if _, refused := errors.AsType[*ToolError](err); refused {
			continue
		} else if err != nil {
			return nil, err
		}
		if chip != request.Chip {
			j.note(diag.Retargeted, "this Mesa has no %s device, so the code is that for %s: the same instruction set, "+
				"but the driver may choose other instructions for another chip", request.Chip, chip)
		}
		request.Chip, j.shimChip = chip, chip
		return j.runChild(self, request, shim)
	}
	return nil, fmt.Errorf("this Mesa has no %s device, nor another with its instruction set; Mesa 25 and earlier have them all", request.Chip)
}

// runChild has this program, at the path self, host the driver for one request.
func (j *job) runChild(self string, request radv.Request, shim string) (*radv.Reply, error) {
	input, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	env := radv.Environ(request.Chip, shim)
	if request.Debug != "" {
		env = append(env, "RADV_DEBUG="+request.Debug)
	}
	printed, err := j.execute(driverTitle, invocation{path: self, env: env, stdin: input, strays: radv.CodeFiles})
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
	reply := &radv.Reply{Log: printed.stderr}
	return reply, errors.Join(json.Unmarshal(data, reply), os.Remove(filepath.Join(j.dir, radv.ReplyFile)))
}
