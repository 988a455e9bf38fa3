import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.nio.file.FileSystem;
import java.util.*;
import java.util.regex.*;
import javax.lang.model.element.*;
import javax.tools.*;

/**
 * Prints what javac says that each name in a project refers to. The argument is the classpath, and
 * the project's files come on standard input. The project is compiled against classes; a declaration
 * is then found in the source archive by its name and its parameters' types.
 */
public class References extends TreePathScanner<Void, Void> {
  static final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
  static final StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
  static final Path jdkSource = Path.of(System.getProperty("java.home"), "lib", "src.zip");
  static final Map<Path, FileSystem> archives = new LinkedHashMap<>();
  static final Map<String, Unit> unitsByClass = new HashMap<>();
  static final StringJoiner out = new StringJoiner(",\n", "[", "]");
  static JavacTask task;

  /** A parsed file, and the name under which it is reported. */
  record Unit(String file, CompilationUnitTree tree, String text, SourcePositions positions) {
    Unit(String file, CompilationUnitTree tree, JavacTask parser) throws IOException {
      this(file, tree, tree.getSourceFile().getCharContent(true).toString(), Trees.instance(parser).getSourcePositions());
    }

    int start(Tree node) {
      return (int) positions.getStartPosition(tree, node);
    }

    int end(Tree node) {
      return node == null ? -1 : (int) positions.getEndPosition(tree, node);
    }

    String place(String name, int offset) {
      int column = text.substring(text.lastIndexOf('\n', offset) + 1, offset).getBytes(StandardCharsets.UTF_8).length + 1;
      String quoted = name.replace("\\", "\\\\").replace("\"", "\\\"");
      return "{\"File\":\"%s\",\"Line\":%d,\"Column\":%d}".formatted(quoted, tree.getLineMap().getLineNumber(offset), column);
    }
  }

  public static void main(String[] args) throws IOException {
    var sources = new ArrayList<>(List.of(jdkSource));
    for (String jar : args[0].trim().split(File.pathSeparator)) sources.add(Path.of(jar.replaceAll("\\.jar$", "-sources.jar")));
    for (Path archive : sources) if (Files.isRegularFile(archive)) archives.put(archive, FileSystems.newFileSystem(archive));

    var names = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).lines().filter(n -> n.endsWith(".java") && !n.endsWith("module-info.java"));
    var options = List.of("-proc:none", "-nowarn", "-cp", args[0].trim(), "--should-stop=ifError=FLOW");
    task = (JavacTask) compiler.getTask(null, files, null, options, null, files.getJavaFileObjectsFromStrings(names.toList()));
    var units = new ArrayList<Unit>();
    for (var tree : task.parse()) {
      var unit = new Unit(Path.of(tree.getSourceFile().toUri()).toString(), tree, task);
      units.add(unit);
      for (Tree type : tree.getTypeDecls()) {
        if (type instanceof ClassTree c) unitsByClass.put((tree.getPackageName() == null ? "" : tree.getPackageName() + ".") + c.getSimpleName(), unit);
      }
    }
    task.analyze();
    for (Unit unit : units) new References(unit).scan(unit.tree, null);
    System.out.write(out.toString().getBytes(StandardCharsets.UTF_8));
    System.out.flush();
  }

  final Unit home;
  final Set<Integer> seen = new HashSet<>();

  References(Unit home) {
    this.home = home;
  }

  @Override
  public Void visitIdentifier(IdentifierTree node, Void unused) {
    note(node, node.getName().toString());
    return null;
  }

  @Override
  public Void visitMemberSelect(MemberSelectTree node, Void unused) {
    note(node, node.getIdentifier().toString());
    return super.visitMemberSelect(node, unused);
  }

  @Override
  public Void visitMemberReference(MemberReferenceTree node, Void unused) {
    note(node, node.getName().toString());
    return super.visitMemberReference(node, unused);
  }

  /** Prints a use, unless the compiler made it up or it names nothing that has a source. */
  void note(Tree node, String name) {
    int offset = home.end(node) - name.length();
    Element element = Trees.instance(task).getElement(getCurrentPath());
    if (element == null || !home.text.startsWith(name, offset) || element.getKind() == ElementKind.CONSTRUCTOR || !seen.add(offset)) return;
    Unit unit = unitOf(element);
    int declared = unit == null ? -1 : nameOffset(unit, declarationOf(element, unit), name);
    if (declared < 0) return;
    String file = Path.of("").toAbsolutePath().relativize(Path.of(home.file)).toString().replace(File.separatorChar, '/');
    boolean inImport = home.tree.getImports().stream().anyMatch(i -> home.start(i) <= offset && offset < home.end(i));
    out.add("{\"Name\":\"%s\",\"At\":%s,\"Declarations\":[%s],\"Standard\":%b,\"Kind\":\"%s\"}".formatted(
        name, home.place(file, offset), unit.place(unit.file, declared), unit.file.startsWith(jdkSource.toString()), inImport ? "imports" : ""));
  }

  /** Returns the file that declares a class or a member, and null for anything local. */
  static Unit unitOf(Element element) {
    Element outer = element.getEnclosingElement();
    if (element instanceof TypeElement type && outer instanceof PackageElement) {
      return unitsByClass.computeIfAbsent(type.getQualifiedName().toString(), name -> parse(name, task.getElements().getModuleOf(type)));
    }
    return outer instanceof TypeElement && !(element instanceof TypeParameterElement) ? unitOf(outer) : null;
  }

  static Unit parse(String className, ModuleElement module) {
    String entry = (module == null || module.isUnnamed() ? "" : module + "/") + className.replace('.', '/') + ".java";
    for (var archive : archives.entrySet()) {
      Path file = archive.getValue().getPath(entry);
      if (!Files.exists(file)) continue;
      try {
        var parser = (JavacTask) compiler.getTask(null, files, diagnostic -> {}, null, null, files.getJavaFileObjects(file));
        return new Unit(archive.getKey().resolve(entry).toString(), parser.parse().iterator().next(), parser);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return null;
  }

  static Tree declarationOf(Element element, Unit unit) {
    List<? extends Tree> siblings = unit.tree.getTypeDecls();
    if (element.getEnclosingElement() instanceof TypeElement outer) {
      siblings = declarationOf(outer, unit) instanceof ClassTree c ? c.getMembers() : List.of();
    }
    String name = element.getSimpleName().toString();
    for (Tree tree : siblings) {
      if (tree instanceof ClassTree c && element instanceof TypeElement && c.getSimpleName().contentEquals(name)
          || tree instanceof VariableTree v && element instanceof VariableElement && v.getName().contentEquals(name)
          || tree instanceof MethodTree m && element instanceof ExecutableElement e && m.getName().contentEquals(name)
              && m.getParameters().stream().map(p -> simple(p.getType())).toList().equals(e.getParameters().stream().map(p -> simple(p.asType())).toList())) {
        return tree;
      }
    }
    return null;
  }

  /** Spells a type without annotations, arguments or qualifiers. */
  static String simple(Object type) {
    return type.toString().replaceAll("@[\\w.]+(\\([^)]*\\))?|<.*>|\\s", "").replace("...", "[]").replaceAll(".*\\.", "");
  }

  static int nameOffset(Unit unit, Tree declaration, String name) {
    int from = -1;
    if (declaration instanceof ClassTree c) from = unit.end(c.getModifiers());
    else if (declaration instanceof MethodTree m) from = unit.end(m.getReturnType());
    else if (declaration instanceof VariableTree v) from = unit.end(v.getModifiers());
    else return -1;
    Matcher word = Pattern.compile("(?<![\\w$])" + Pattern.quote(name) + "(?![\\w$])").matcher(unit.text);
    return word.find(Math.max(from, unit.start(declaration))) ? word.start() : -1;
  }
}
