const DRIVER = /^(pg|typeorm)($|\/)/;
const STATEMENT =
  /^\s*(SELECT\b|INSERT INTO |UPDATE \w+ SET |DELETE FROM |TRUNCATE |(CREATE|ALTER|DROP) [A-Z]+ |GRANT [A-Z]|WITH \w+ AS \()/;

/** An ESLint rule that refuses a database driver, and a string that begins as SQL does. */
export const noSql = {
  create(context) {
    function check(node, text) {
      const isImport = node.parent.source === node;
      if (!(isImport ? DRIVER : STATEMENT).test(text)) return;
      context.report({
        node,
        message: 'SQL, TypeORM and pg belong in libs/store. Add a method to a repository there.',
      });
    }
    return {
      Literal: (node) => check(node, String(node.value)),
      TemplateElement: (node) => check(node, node.value.raw),
    };
  },
};
