//go:build static || !linux || android || !(amd64 || arm64)

package radv

import "errors"

// Built says whether this build can load the driver.
const Built = false

func compile(*Request) (Reply, error) {
	return Reply{}, errors.New("this build cannot load a driver")
}
