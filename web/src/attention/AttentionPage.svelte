<h1>Needs attention</h1>
