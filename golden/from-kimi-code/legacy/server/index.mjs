console.error('A real server would start here.');
