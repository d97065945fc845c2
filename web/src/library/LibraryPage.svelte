<h1>Library</h1>
