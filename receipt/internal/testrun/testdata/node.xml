<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="adds" time="0.001755" classname="test" file="/project/n/bad.test.js"/>
	<testsuite name="group" time="0.001342" disabled="0" errors="0" tests="1" failures="1" skipped="0" timestamp="2026-12-25T13:02:41.059Z">
		<testcase name="breaks" time="0.000760" classname="group" file="/project/n/bad.test.js" failure="no">
			<failure type="testCodeFailure" message="no">
Error [ERR_TEST_FAILURE]: no
    at new Promise (&lt;anonymous>)
    at Array.map (&lt;anonymous>) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: 'no'
}
			</failure>
		</testcase>
	</testsuite>
	<testcase name="adds" time="0.002106" classname="test" file="/project/n/good.test.js"/>
	<testsuite name="group" time="0.000623" disabled="0" errors="0" tests="1" failures="0" skipped="0" timestamp="2026-12-25T13:02:41.331Z">
		<testcase name="inner" time="0.000192" classname="group" file="/project/n/good.test.js"/>
	</testsuite>
	<testcase name="later" time="0.000288" classname="test" file="/project/n/good.test.js">
		<skipped type="skipped" message="true"/>
	</testcase>
	<testcase name="known" time="0.002661" classname="test" file="/project/n/good.test.js" failure="x">
		<skipped type="todo" message="true"/>
		<failure type="testCodeFailure" message="x">
[Error [ERR_TEST_FAILURE]: x] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: 'x' }
		</failure>
	</testcase>
	<!-- tests 6 -->
	<!-- suites 2 -->
	<!-- pass 3 -->
	<!-- fail 1 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 1 -->
	<!-- duration_ms 529.579431 -->
</testsuites>
