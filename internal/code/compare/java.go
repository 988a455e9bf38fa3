package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

//go:embed References.java
var javaQuery []byte

// javaCompiler asks the compiler of the JDK in JAVA_HOME, which needs its src.zip.
// The classpath is CLASSPATH, or else the one that Maven gives. Each jar needs its
// source jar beside it, as `mvn dependency:sources` leaves them.
type javaCompiler struct{}

func (javaCompiler) References(ctx context.Context, project *model.Source, _ []string) (found []reference, err error) {
	scratch, err := os.MkdirTemp("", "compare")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	classpath, err := javaClasspath(ctx, project.Dir, filepath.Join(scratch, "classpath"))
	if err != nil {
		return nil, err
	}
	program := filepath.Join(scratch, "References.java")
	if err := os.WriteFile(program, javaQuery, 0o600); err != nil {
		return nil, err
	}
	java := "java"
	if home := os.Getenv("JAVA_HOME"); home != "" {
		java = filepath.Join(home, "bin", java)
	}
	compiler := exec.CommandContext(ctx, java, "-XX:TieredStopAtLevel=1", program, classpath)
	compiler.Dir, compiler.Stdin, compiler.Stderr = project.Dir, strings.NewReader(strings.Join(project.Paths, "\n")), os.Stderr
	printed, err := compiler.Output()
	if err != nil {
		return nil, fmt.Errorf("the Java compiler failed: %w", err)
	}
	return found, json.Unmarshal(printed, &found)
}

func javaClasspath(ctx context.Context, dir, scratch string) (string, error) {
	if classpath := os.Getenv("CLASSPATH"); classpath != "" {
		return classpath, nil
	}
	maven := exec.CommandContext(ctx, "mvn", "-q", "-B", "dependency:build-classpath", "-Dmdep.outputFile="+scratch)
	maven.Dir, maven.Stdout, maven.Stderr = dir, os.Stderr, os.Stderr
	if err := maven.Run(); err != nil {
		return "", fmt.Errorf("mvn gave no classpath; set CLASSPATH: %w", err)
	}
	classpath, err := os.ReadFile(scratch)
	return string(classpath), err
}
