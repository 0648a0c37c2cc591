// Package browsertest holds the tests that drive the HTML report in a headless
// Chromium. They are apart from package reports so that its tests need no browser.
package browsertest
