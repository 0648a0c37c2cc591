package main

import (
	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/reports"
)

// noticesOf gives a page what goes to standard error, which its reader may never see.
func noticesOf(tally *driver.Tally, budgets *driver.Findings) (notices []reports.Notice) {
	for _, fault := range tally.Passed {
		notices = append(notices, reports.Notice{Kind: reports.BadInput, Text: fault.Error()})
	}
	for _, f := range budgets.All() {
		kind := reports.DoubtfulBudget
		if f.Severity == kernel.SeverityError {
			kind = reports.BrokenBudget
		}
		notices = append(notices, reports.Notice{Kind: kind, Text: f.String()})
	}
	return notices
}

// pageOf is the page of a command whose work is done.
func pageOf(tally *driver.Tally, budgets *driver.Findings) reports.Page {
	return reports.Page{Notices: func() []reports.Notice { return noticesOf(tally, budgets) }}
}
