<h1>Storage</h1>
