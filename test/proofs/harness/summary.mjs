/** A reporter that ends a run with what was observed, for each rule or pattern. */
export default class Summary {
  onTestRunEnd(modules) {
    const tests = modules.flatMap((module) => [...module.children.allTests()]).filter((test) => test.meta().subject);
    const subjects = [...new Set(tests.map((test) => test.meta().subject))].sort();
    for (const subject of subjects) {
      const own = tests.filter((test) => test.meta().subject === subject);
      const hasPassed = (test) => test.result().state === 'passed';
      console.log(`${own.every(hasPassed) ? 'proved' : 'FAILED'} ${subject}`);
      for (const test of own) console.log(`  ${test.name}: ${hasPassed(test) ? test.meta().observed : 'FAILED'}`);
    }
  }
}
