package figure

import (
	"errors"

	"github.com/orrery/orrery/plugin"
)

func readParquet([]byte) (*plugin.Table, error) {
	return nil, errors.New("a browser cannot read Parquet: use CSV or JSON Lines")
}
