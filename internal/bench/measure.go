package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A usage is what one run of a program took.
type usage struct {
	wall, cpu time.Duration
	peak      float64 // resident megabytes
}

// A command is a program with its arguments and what it adds to the environment.
type command struct {
	args, env []string
}

func (c command) start() (stderr string, err error) {
	stderr, _, err = c.timed()
	return stderr, err
}

// timed is start, and also gives the processor time that the program took.
func (c command) timed(prefix ...string) (stderr string, cpu time.Duration, err error) {
	args := slices.Concat(prefix, c.args)
	run := exec.Command(args[0], args[1:]...)
	var messages bytes.Buffer
	run.Env, run.Stderr = append(os.Environ(), c.env...), &messages
	if err := run.Run(); err != nil {
		return "", 0, fmt.Errorf("%s: %w\n%.1000s", strings.Join(args, " "), err, &messages)
	}
	return messages.String(), run.ProcessState.UserTime() + run.ProcessState.SystemTime(), nil
}

// peak measures memory through GNU time. A child that Go starts itself would report
// this program's peak if that were higher, since it shares its memory until it runs.
func (c command) peak() (megabytes float64, cpu time.Duration, err error) {
	stderr, cpu, err := c.timed("time", "-f", "\n%M")
	if err != nil {
		return 0, 0, err
	}
	words := strings.Fields(stderr)
	kibibytes, err := strconv.ParseFloat(words[len(words)-1], 64)
	return kibibytes * 1024 / 1e6, cpu, err
}

// measure runs the commands in turn, round after round, so that a busy spell of the
// machine meets them all. It gives each one's median time. A command drops out
// once it has had its patience.
func measure(rounds int, patience time.Duration, commands ...command) ([]usage, error) {
	usages := make([]usage, len(commands))
	times := make([][]time.Duration, len(commands))
	cpuTimes := make([][]time.Duration, len(commands))
	spent := make([]time.Duration, len(commands))
	for round := range rounds + 1 {
		for i, c := range commands {
			if spent[i] > patience {
				continue
			}
			var (
				cpu time.Duration
				err error
			)
			began := time.Now()
			if round == 0 {
				usages[i].peak, cpu, err = c.peak()
			} else {
				_, cpu, err = c.timed()
			}
			if err != nil {
				return nil, err
			}
			took := time.Since(began)
			// The first round warms the caches, and counts only if it is the last.
			if spent[i] += took; round > 0 || spent[i] > patience {
				times[i], cpuTimes[i] = append(times[i], took), append(cpuTimes[i], cpu)
			}
		}
	}
	for i := range usages {
		slices.Sort(times[i])
		slices.Sort(cpuTimes[i])
		usages[i].wall, usages[i].cpu = times[i][len(times[i])/2], cpuTimes[i][len(times[i])/2]
	}
	return usages, nil
}
