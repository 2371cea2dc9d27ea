package live

import (
	"context"

	"github.com/orrery/orrery/internal/lang/nodes"
)

type nodesArgs struct {
	Source, Function string
	Graph            []*nodes.Node
	Role, Kind       string
}

func readNodes(_ context.Context, _ *Session, args nodesArgs) (*nodes.Model, error) {
	return nodes.Read(args.Source)
}

func editNodes(_ context.Context, _ *Session, args nodesArgs) (*nodes.Edited, error) {
	return nodes.Edit(args.Source, args.Function, args.Graph)
}

func addFunction(_ context.Context, _ *Session, args nodesArgs) (map[string]string, error) {
	source, err := nodes.Add(args.Source, args.Function, args.Role, args.Kind)
	return map[string]string{"source": source}, err
}
