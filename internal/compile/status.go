package compile

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/gcnca/gcnca/internal/compile/radv"
)

// A Status says whether one tool is there and starts.
type Status struct {
	Tool    Tool   `json:"tool"`
	Use     string `json:"needed_for"`
	Package string `json:"package"` // Debian's
	Path    string `json:"path"`    // "" if it was not found
	Version string `json:"version"`
	Problem string `json:"problem,omitempty"` // why it does not work
	// Optional says that other tools do its job.
	Optional bool `json:"optional,omitempty"`
}

// Survey looks for every tool as a compilation would, and starts those that it finds.
func Survey(ctx context.Context, opts Options) (report []Status, err error) {
	if err := opts.complete(); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "gcnca-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	j := &job{Options: opts, ctx: ctx, dir: dir, tools: map[Tool]string{}}
	// Where no set of tools fits together, each tool's best candidate is reported.
	_, _ = j.chooseOpenCLTools()
	_ = j.chooseBitcodeTools()
	for _, row := range toolTable {
		status := Status{Tool: row.tool, Use: row.use, Package: row.pkg, Optional: row.tool == HIPCC || row.tool == DXC}
		var problem error
		if j.tools[row.tool] == "" {
			j.tools[row.tool], problem = j.find(row.tool)
		}
		if status.Path = j.tools[row.tool]; status.Path != "" {
			status.Version, problem = j.installedVersion(row.tool)
		}
		if problem != nil {
			status.Problem = problem.Error()
		}
		report = append(report, status)
	}
	return report, ctx.Err()
}

func (j *job) installedVersion(t Tool) (string, error) {
	switch t {
	case Libclc:
		return bitcodeVersion(j.tools[t])
	case HIPRoot:
		return hipVersion(j.tools[t])
	case DeviceLibs:
		return bitcodeVersion(filepath.Join(j.tools[t], rocmFolders[t].mark))
	case RADV:
		reply, err := j.callDriver(radv.Request{})
		if err != nil {
			return "", err
		}
		return reply.Version, nil
	}
	return j.version(t, j.tools[t])
}
