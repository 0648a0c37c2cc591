package analysis_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
)

func Example() {
	module, loadErr := load.File("../testdata/examples/saxpy.s", load.Options{})
	machine, machineErr := machines.Load("pitcairn")
	if err := errors.Join(loadErr, machineErr); err != nil {
		log.Fatal(err)
	}
	result, err := analysis.Analyze(context.Background(), module, machine, analysis.Options{})
	if err != nil {
		log.Fatal(err)
	}
	k := result.Kernels[0]
	fmt.Println(k.Name, k.Occupancy.WavesPerSIMD, k.Headline().Throughput, k.Headline().Bottleneck)
	// Output: saxpy 10 96 vmem
}
